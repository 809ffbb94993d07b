-- The results as a user sees them: the model's rows with the reviewer's decisions laid over them.
-- status is accepted, rejected, superseded (the item was settled in another way), confident or doubtful.
-- Each view's second half adds the decisions on pairs that the model does not propose. The casts give both halves
-- the same column types, without which SQLite would not use the tables' indexes for a condition on the view.

-- :confident stands for CONFIDENT in conventions.py.
CREATE VIEW lexicon AS
SELECT t.ja,
       coalesce(d.en, p.en) AS en,
       CASE d.verdict WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE p.confidence END AS confidence,
       CASE WHEN d.verdict IS NOT NULL THEN d.verdict
            WHEN EXISTS (SELECT 1 FROM decisions WHERE kind = 'term' AND ja_key = t.key AND verdict <> 'rejected')
                THEN 'superseded'
            WHEN p.confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status,
       t.reading,
       coalesce((SELECT path FROM categories WHERE id = p.category_id), d.category) AS category,
       (SELECT ja FROM examples WHERE pair_id = p.id ORDER BY rank LIMIT 1) AS ja_example,
       (SELECT en FROM examples WHERE pair_id = p.id ORDER BY rank LIMIT 1) AS en_example,
       p.is_new, t.kind, t.frequency, p.rank, t.key AS ja_key, p.en_key, p.id AS pair_id, t.keyness, t.is_term
FROM term_pairs p
JOIN terms t ON t.id = p.term_id
LEFT JOIN decisions d ON d.kind = 'term' AND d.ja_key = t.key AND d.en_key = p.en_key
UNION ALL
SELECT CAST(coalesce(t.ja, d.ja) AS TEXT), +d.en, (d.verdict = 'accepted') * 1.0, +d.verdict,
       CAST(coalesce(t.reading, '') AS TEXT), +d.category,
       (SELECT e.ja FROM term_pairs p JOIN examples e ON e.pair_id = p.id
        WHERE p.term_id = t.id AND instr(lower(e.en), lower(d.en)) ORDER BY p.rank, e.rank LIMIT 1),
       (SELECT e.en FROM term_pairs p JOIN examples e ON e.pair_id = p.id
        WHERE p.term_id = t.id AND instr(lower(e.en), lower(d.en)) ORDER BY p.rank, e.rank LIMIT 1),
       -- The senses know of a pair that was accepted after the last run.
       CAST(NOT EXISTS (SELECT 1 FROM listed_decisions WHERE ja_key = d.ja_key AND en_key = d.en_key) AND NOT EXISTS (
           SELECT 1 FROM words CROSS JOIN senses ON word_id = words.id
           WHERE key = d.ja_key AND origin IN ('dictionary', 'name') AND lower(translation) IN (lower(d.en), d.en_key)
       ) AS INTEGER),
       t.kind, t.frequency, CAST(0 AS INTEGER), d.ja_key, d.en_key, CAST(NULL AS INTEGER), t.keyness, t.is_term
FROM decisions d
LEFT JOIN terms t ON t.id = (SELECT min(id) FROM terms WHERE key = d.ja_key)
WHERE d.kind = 'term' AND d.en_key <> '' AND NOT EXISTS (
    SELECT 1 FROM terms CROSS JOIN term_pairs ON term_id = terms.id WHERE key = d.ja_key AND +en_key = d.en_key
);

-- A decision on a category that a recrawl removed is kept, and shows again when the category is back.
CREATE VIEW links AS
SELECT j.path AS ja, e.path AS en,
       coalesce(d.relation, l.relation) AS relation,
       CASE d.verdict WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE l.confidence END AS confidence,
       CASE WHEN d.verdict IS NOT NULL THEN d.verdict
            WHEN EXISTS (
                SELECT 1 FROM decisions a CROSS JOIN categories c ON c.lang = 'en' AND c.path = a.en_key
                WHERE a.kind = 'category' AND a.ja_key = j.path AND a.verdict = 'accepted'
                  AND a.relation IS NOT 'narrower'  -- a part is no rival of the other parts, nor of the whole's link
            ) OR EXISTS (SELECT 1 FROM decisions WHERE kind = 'category' AND ja_key = j.path AND en_key = '')
              OR l.relation <> 'broader'  -- a category with no counterpart may still cover others
                 AND EXISTS (SELECT 1 FROM decisions WHERE kind = 'category' AND ja_key = '' AND en_key = e.path)
                THEN 'superseded'
            WHEN l.confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status,
       j.name AS ja_name, e.name AS en_name, j.external_id AS ja_id, e.external_id AS en_id,
       l.rank, l.evidence, j.id AS ja_category_id, e.id AS en_category_id
FROM category_links l
JOIN categories j ON j.id = l.ja_id
JOIN categories e ON e.id = l.en_id
LEFT JOIN decisions d ON d.kind = 'category' AND d.ja_key = j.path AND d.en_key = e.path
UNION ALL
SELECT j.path, e.path, coalesce(d.relation, 'exact'), (d.verdict = 'accepted') * 1.0, +d.verdict,
       j.name, e.name, j.external_id, e.external_id, CAST(0 AS INTEGER), CAST('{}' AS TEXT), j.id, e.id
FROM decisions d
JOIN categories j ON j.lang = 'ja' AND j.path = d.ja_key
JOIN categories e ON e.lang = 'en' AND e.path = d.en_key
WHERE d.kind = 'category' AND NOT EXISTS (SELECT 1 FROM category_links WHERE ja_id = j.id AND en_id = e.id);

CREATE VIEW matches AS
SELECT j.url AS ja, e.url AS en, p.confidence + 0 AS confidence,
       CASE WHEN EXISTS (SELECT 1 FROM decisions WHERE kind = 'document' AND ja_key = j.url AND verdict <> 'rejected')
                THEN 'superseded'
            WHEN p.confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status,
       j.title AS ja_title, e.title AS en_title, p.rank
FROM document_pairs p
JOIN documents j ON j.id = p.ja_id
JOIN documents e ON e.id = p.en_id
WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE kind = 'document' AND ja_key = j.url AND en_key = e.url)
UNION ALL
SELECT d.ja_key, d.en_key, (d.verdict = 'accepted') * 1.0, +d.verdict, j.title, e.title, CAST(0 AS INTEGER)
FROM decisions d
CROSS JOIN documents j ON j.id = (SELECT min(id) FROM documents WHERE url = d.ja_key)
CROSS JOIN documents e ON e.id = (SELECT max(id) FROM documents WHERE url = d.en_key)
WHERE d.kind = 'document';

-- The translation memory. A sentence may rightly have several translations, so none supersedes another.
CREATE VIEW memory AS
SELECT s.ja, s.en, CASE d.verdict WHEN 'accepted' THEN 1.0 WHEN 'rejected' THEN 0.0 ELSE s.confidence END AS confidence,
       CASE WHEN d.verdict IS NOT NULL THEN d.verdict
            WHEN EXISTS (SELECT 1 FROM decisions WHERE kind = 'document' AND ja_key = s.ja_url
                         AND en_key IN (s.en_url, '') AND verdict <> 'accepted') THEN 'superseded'
            WHEN s.confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status,
       s.ja_url, s.en_url, s.category_id, s.id AS place
FROM sentence_pairs s LEFT JOIN decisions d ON d.kind = 'sentence' AND d.ja_key = s.ja AND d.en_key = s.en
UNION ALL
SELECT d.ja_key, d.en_key, (d.verdict = 'accepted') * 1.0, +d.verdict, s.ja_url, s.en_url, s.category_id, s.id
FROM decisions d LEFT JOIN sentence_pairs s ON s.id = (SELECT min(id) FROM sentence_pairs WHERE ja = d.ja_key)
WHERE d.kind = 'sentence' AND NOT EXISTS (SELECT 1 FROM sentence_pairs WHERE ja = d.ja_key AND en = d.en_key);
