-- The best few places of every listing in the other language's tree.
CREATE TABLE listing_places (
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    confidence  REAL NOT NULL,
    rank        INTEGER NOT NULL,  -- 1 for the listing's best
    PRIMARY KEY (document_id, category_id)
) WITHOUT ROWID;
CREATE INDEX listing_places_category ON listing_places (category_id);

-- The Japanese categories that may equal an English one, or be the narrowest that covers it.
CREATE TABLE english_category_links (
    en_id      INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    ja_id      INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    relation   TEXT NOT NULL CHECK (relation IN ('exact', 'narrower')),  -- narrower: the English one is
    confidence REAL NOT NULL,
    rank       INTEGER NOT NULL,  -- 1 for the English category's best
    PRIMARY KEY (en_id, ja_id)
) WITHOUT ROWID;
CREATE INDEX english_category_links_ja ON english_category_links (ja_id);

-- These views lay decisions over the model's rows, as those of 7_views.sql do. They make one number of two ids, since
-- for a pair that is NOT IN a list SQLite reads all of the list.

-- A decision on a placement has the listing's URL on the side of its language, and the place's path on the other.
CREATE VIEW placements AS
WITH decided AS MATERIALIZED (
    SELECT l.id AS document_id, coalesce(c.id, 0) AS category_id, verdict FROM decisions
    CROSS JOIN listings l ON l.url = ja_key LEFT JOIN categories c ON c.lang = 'en' AND c.path = en_key
    WHERE kind = 'placement' AND (SELECT lang FROM categories WHERE id = l.category_id) = 'ja' AND (c.id OR en_key = '')
    UNION ALL
    SELECT l.id, coalesce(c.id, 0), verdict FROM decisions
    CROSS JOIN listings l ON l.url = en_key LEFT JOIN categories c ON c.lang = 'ja' AND c.path = ja_key
    WHERE kind = 'placement' AND (SELECT lang FROM categories WHERE id = l.category_id) = 'en' AND (c.id OR ja_key = '')
), places AS (
    SELECT document_id, category_id, confidence, rank,
           CASE WHEN document_id IN (SELECT document_id FROM decided WHERE verdict <> 'rejected') THEN 'superseded'
                WHEN confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status
    FROM listing_places
    WHERE (document_id << 32 | category_id) NOT IN (SELECT document_id << 32 | category_id FROM decided)
    UNION ALL
    SELECT document_id, category_id, (verdict = 'accepted') * 1.0, 0, verdict FROM decided
)
SELECT own.lang, l.url, l.title, own.path AS original_category, c.path AS category, c.external_id AS category_id,
       confidence, status, rank, document_id, own.id AS original_id, c.id AS place_id
FROM places
CROSS JOIN listings l ON l.id = document_id
CROSS JOIN categories own ON own.id = l.category_id
CROSS JOIN categories c ON c.id = places.category_id;

CREATE VIEW english_links AS
WITH decided AS MATERIALIZED (
    SELECT e.id AS en_id, j.id AS ja_id, coalesce(relation, 'exact') AS relation, verdict FROM decisions
    CROSS JOIN categories j ON j.lang = 'ja' AND j.path = ja_key
    CROSS JOIN categories e ON e.lang = 'en' AND e.path = en_key
    WHERE kind = 'category'
), alone AS MATERIALIZED (
    SELECT id FROM decisions CROSS JOIN categories ON lang = iif(ja_key = '', 'en', 'ja') AND path = ja_key || en_key
    WHERE kind = 'category' AND verdict = 'no counterpart'
), pairs AS (
    SELECT en_id, ja_id, relation, confidence, rank,
           CASE WHEN en_id IN (SELECT en_id FROM decided WHERE verdict = 'accepted' AND relation <> 'broader')
                  OR relation = 'exact'
                     AND ja_id IN (SELECT ja_id FROM decided WHERE verdict = 'accepted' AND relation <> 'narrower')
                  OR en_id IN alone OR ja_id IN alone
                THEN 'superseded'
                WHEN confidence >= :confident THEN 'confident' ELSE 'doubtful' END AS status
    FROM english_category_links WHERE (en_id << 32 | ja_id) NOT IN (SELECT en_id << 32 | ja_id FROM decided)
    UNION ALL
    SELECT en_id, ja_id, relation, (verdict = 'accepted') * 1.0, 0, verdict FROM decided WHERE relation <> 'broader'
)
SELECT j.path AS ja, e.path AS en, relation, confidence, status, j.name AS ja_name, e.name AS en_name,
       j.external_id AS ja_id, e.external_id AS en_id, rank, j.id AS ja_category_id, e.id AS en_category_id
FROM pairs
CROSS JOIN categories j ON j.id = pairs.ja_id
CROSS JOIN categories e ON e.id = pairs.en_id;
