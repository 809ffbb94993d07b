-- Indexes that only lookups and the review page need.
CREATE INDEX categories_name ON categories (lower(name));
CREATE INDEX documents_url ON documents (url);
CREATE INDEX documents_synonym ON documents (lower(title)) WHERE is_synonym;
CREATE INDEX words_reading ON words (reading) WHERE reading <> '';
CREATE INDEX terms_reading ON terms (reading);
CREATE INDEX term_pairs_best ON term_pairs (term_id, confidence, is_new, rank) WHERE rank = 1;

-- Substring search. FTS5 cannot find a string of two characters, and a scan row by row is too slow for a full
-- directory. So all the keys of a table stand in one text, one a line and the commonest first.
CREATE TABLE search_keys (
    source TEXT NOT NULL,
    lang   TEXT NOT NULL,
    keys   TEXT NOT NULL,
    PRIMARY KEY (source, lang)
);

-- A stage records its run after it saves its results, and that renews these texts.
CREATE TRIGGER list_category_names AFTER INSERT ON runs WHEN new.stage = 'crawl' BEGIN
    DELETE FROM search_keys WHERE source = 'categories';
    INSERT INTO search_keys
    SELECT 'categories', column1, char(10) || coalesce((
        SELECT group_concat(name, char(10)) FROM (
            SELECT lower(name) AS name FROM categories NOT INDEXED WHERE lang = column1
            GROUP BY 1 ORDER BY min(length(path)), 1
        )
    ), '') || char(10)
    FROM (VALUES ('ja'), ('en'));
END;

CREATE TRIGGER list_words AFTER INSERT ON runs WHEN new.stage = 'translate' BEGIN
    DELETE FROM search_keys WHERE source = 'words';
    INSERT INTO search_keys
    SELECT 'words', column1, char(10) || coalesce((
        SELECT group_concat(key, char(10)) FROM (
            SELECT key FROM words WHERE lang = column1 AND EXISTS (SELECT 1 FROM senses WHERE word_id = words.id)
            ORDER BY frequency DESC, id
        )
    ), '') || char(10)
    FROM (VALUES ('ja'), ('en'));
END;

CREATE TRIGGER list_terms AFTER INSERT ON runs WHEN new.stage = 'extract' BEGIN
    DELETE FROM search_keys WHERE source = 'terms';
    INSERT INTO search_keys
    SELECT 'terms', 'ja', char(10) || coalesce(group_concat(key, char(10)), '') || char(10)
    FROM (SELECT key FROM terms ORDER BY frequency DESC, id);
    INSERT INTO search_keys
    SELECT 'terms', 'en', char(10) || coalesce(group_concat(en_key, char(10)), '') || char(10)
    FROM (
        SELECT en_key FROM term_pairs CROSS JOIN terms ON terms.id = term_id WHERE rank = 1 OR confidence >= 0.2
        ORDER BY frequency * confidence DESC, term_pairs.id
    );
END;
