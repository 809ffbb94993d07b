-- translate fills these tables, and extract revises the words whose senses its pairs change.

-- The collection's content words and its terms of several words.
CREATE TABLE words (
    id        INTEGER PRIMARY KEY,
    lang      TEXT NOT NULL CHECK (lang IN ('ja', 'en')),
    text      TEXT NOT NULL,  -- the usual written form, in dictionary form
    key       TEXT NOT NULL,  -- the same for all spelling variants
    reading   TEXT NOT NULL,  -- hiragana; empty for English
    frequency INTEGER NOT NULL,
    is_mined   INTEGER NOT NULL DEFAULT 0,  -- 1 if only extract knows the term
    is_revised INTEGER NOT NULL DEFAULT 0   -- 1 if extract chose its senses again, 2 if after a later decision
);
CREATE INDEX words_key ON words (key);
CREATE INDEX words_revised ON words (lang) WHERE is_revised;

-- Inflected forms and other spellings, as found in the collection.
CREATE TABLE word_forms (
    form    TEXT NOT NULL,
    word_id INTEGER NOT NULL REFERENCES words (id) ON DELETE CASCADE,
    PRIMARY KEY (word_id, form)
) WITHOUT ROWID;
CREATE INDEX word_forms_form ON word_forms (form);

-- The translations that a word may take.
CREATE TABLE senses (
    id          INTEGER PRIMARY KEY,
    word_id     INTEGER NOT NULL REFERENCES words (id) ON DELETE CASCADE,
    translation TEXT NOT NULL,
    origin      TEXT NOT NULL CHECK (
        origin IN ('glossary', 'dictionary', 'name', 'mined', 'copy', 'parts', 'sound', 'cluster')
    ),
    number      INTEGER NOT NULL,  -- of the dictionary's sense, from 1; synonyms share it
    probability REAL NOT NULL,     -- over the whole collection; the next columns are its evidence
    dictionary_share REAL NOT NULL DEFAULT 0,  -- by the dictionary's order and tags alone
    nearby_use  REAL NOT NULL DEFAULT 0,  -- the share of the other language's nearest texts that use it
    cluster_fit REAL NOT NULL DEFAULT 0,  -- only a result of format 1 has it
    mined       REAL NOT NULL DEFAULT 0,  -- the pair's confidence, if the word is revised
    is_mined    INTEGER NOT NULL DEFAULT 0,  -- 1 if only extract knows the sense
    first_probability REAL                -- translate's, if extract changed it
);
CREATE INDEX senses_word ON senses (word_id);

-- The words of both languages in each concept that has synonyms. A word's weight is its likeliest pair's confidence.
CREATE TABLE word_clusters (
    word_id INTEGER NOT NULL REFERENCES words (id) ON DELETE CASCADE,
    cluster INTEGER NOT NULL,
    weight  REAL NOT NULL,
    PRIMARY KEY (word_id, cluster)
) WITHOUT ROWID;
CREATE INDEX word_clusters_cluster ON word_clusters (cluster);

-- Where each sense of a polysemous Japanese word is chosen most.
CREATE TABLE sense_categories (
    word_id     INTEGER NOT NULL REFERENCES words (id) ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    documents   INTEGER NOT NULL,
    PRIMARY KEY (word_id, number, category_id)
) WITHOUT ROWID;
CREATE INDEX sense_categories_category ON sense_categories (category_id);

-- One row a document rather than a word keeps a full directory small. The `translations` view unpacks it.
CREATE TABLE document_senses (
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    choices     TEXT NOT NULL,  -- JSON array of: sense id * 1000 + confidence in thousandths (999 at most)
    is_revised  INTEGER NOT NULL DEFAULT 0,  -- the choices count for the words that have the same value
    PRIMARY KEY (document_id, is_revised)
);

CREATE VIEW translations AS
SELECT documents.id AS document_id, words.lang, documents.url, words.text AS word, senses.translation,
       choice.value % 1000 / 1000.0 AS confidence, senses.origin, senses.id AS sense_id
FROM document_senses
CROSS JOIN documents ON documents.id = document_senses.document_id
CROSS JOIN json_each(document_senses.choices) AS choice
CROSS JOIN senses ON senses.id = choice.value / 1000
CROSS JOIN words ON words.id = senses.word_id AND words.is_revised = document_senses.is_revised;
