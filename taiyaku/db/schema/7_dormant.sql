-- The decisions that apply to nothing now. One is in force again when what it names is back.
CREATE VIEW dormant_decisions AS
WITH sides AS (
    SELECT *,
           ja_key <> '' AND NOT EXISTS (SELECT 1 FROM categories WHERE lang = 'ja' AND path = ja_key)
               AND NOT EXISTS (SELECT 1 FROM documents WHERE url = ja_key) AS ja_is_gone,
           en_key <> '' AND NOT EXISTS (SELECT 1 FROM categories WHERE lang = 'en' AND path = en_key)
               AND NOT EXISTS (SELECT 1 FROM documents WHERE url = en_key) AS en_is_gone
    FROM decisions WHERE kind NOT IN ('term', 'sentence')
)
SELECT kind, ja, en, verdict AS decision, relation, decided_at,
       CASE WHEN NOT ja_is_gone THEN 'en is gone' WHEN NOT en_is_gone THEN 'ja is gone' ELSE 'both are gone' END AS why
FROM sides WHERE ja_is_gone OR en_is_gone
UNION ALL
SELECT *, 'another decision is on the same pair' FROM displaced_decisions;
