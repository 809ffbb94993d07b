-- The decisions that apply to nothing now. One is in force again when what it names is back.
CREATE VIEW dormant_decisions AS
WITH sides AS (
    SELECT *,
           EXISTS (SELECT 1 FROM categories WHERE lang = 'ja' AND path = ja_key) AS ja_category,
           EXISTS (SELECT 1 FROM categories WHERE lang = 'en' AND path = en_key) AS en_category,
           EXISTS (SELECT 1 FROM documents WHERE url = ja_key) AS ja_listing,
           EXISTS (SELECT 1 FROM documents WHERE url = en_key) AS en_listing
    FROM decisions WHERE kind <> 'term'
)
SELECT kind, ja, en, verdict AS decision, relation, decided_at,
       CASE WHEN ja_category OR ja_listing THEN 'en is gone' WHEN en_category OR en_listing THEN 'ja is gone'
            ELSE 'both are gone' END AS why
FROM sides WHERE NOT ((ja_category OR ja_listing) AND (en_category OR en_listing))
UNION ALL
SELECT *, 'another decision is on the same pair' FROM displaced_decisions;
