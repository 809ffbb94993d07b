-- Indexes that only lookups and the review page need.
CREATE INDEX documents_url ON documents (url);
CREATE INDEX words_reading ON words (reading) WHERE reading <> '';
CREATE INDEX terms_reading ON terms (reading);
CREATE INDEX term_pairs_best ON term_pairs (term_id, confidence, is_new, rank) WHERE rank = 1;

-- Substring search. FTS5 cannot find a string of two characters, and a scan row by row is too slow for a full
-- directory. So the keys of every 64 consecutive rows are joined into one text, with a line feed around each key:
-- a scan of these texts names the few blocks whose rows are worth a look.
CREATE TABLE search_blocks (
    source TEXT NOT NULL,
    lang   TEXT NOT NULL,
    first  INTEGER NOT NULL,  -- the block's lowest possible id
    keys   TEXT NOT NULL
);
CREATE INDEX search_blocks_source ON search_blocks (source, lang, first);

-- A stage records its run after its results and in the same transaction, so the blocks are never out of date.
CREATE TRIGGER index_categories AFTER INSERT ON runs WHEN new.stage = 'crawl' BEGIN
    DELETE FROM search_blocks WHERE source = 'categories';
    INSERT INTO search_blocks
    SELECT 'categories', lang, id / 64 * 64, char(10) || group_concat(lower(name), char(10)) || char(10)
    FROM categories NOT INDEXED GROUP BY 2, 3;
END;

CREATE TRIGGER index_words AFTER INSERT ON runs WHEN new.stage = 'translate' BEGIN
    DELETE FROM search_blocks WHERE source = 'words';
    INSERT INTO search_blocks
    SELECT 'words', lang, id / 64 * 64, char(10) || group_concat(key, char(10)) || char(10) FROM words GROUP BY 2, 3;
END;

CREATE TRIGGER index_terms AFTER INSERT ON runs WHEN new.stage = 'extract' BEGIN
    DELETE FROM search_blocks WHERE source = 'terms';
    INSERT INTO search_blocks
    SELECT 'terms', 'ja', id / 64 * 64, char(10) || group_concat(key, char(10)) || char(10) FROM terms GROUP BY 3;
    INSERT INTO search_blocks
    SELECT 'terms', 'en', id / 64 * 64, char(10) || group_concat(en_key, char(10)) || char(10)
    FROM term_pairs WHERE rank = 1 OR confidence >= 0.2 GROUP BY 3;
END;
