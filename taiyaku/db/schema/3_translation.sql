-- The collection's content words and multi-word dictionary terms.
CREATE TABLE words (
    id        INTEGER PRIMARY KEY,
    lang      TEXT NOT NULL CHECK (lang IN ('ja', 'en')),
    text      TEXT NOT NULL,  -- the usual written form, in dictionary form
    key       TEXT NOT NULL,  -- the same for all spelling variants
    reading   TEXT NOT NULL,  -- hiragana; empty for English
    frequency INTEGER NOT NULL
);
CREATE INDEX words_key ON words (key);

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
    probability REAL NOT NULL,     -- over the whole collection; the next three are its evidence
    dictionary_share REAL NOT NULL DEFAULT 0,  -- by the dictionary's order and tags alone
    nearby_use  REAL NOT NULL DEFAULT 0,  -- the share of the other language's nearest texts that use it
    cluster_fit REAL NOT NULL DEFAULT 0   -- how alike it and the translations of the word's cluster mates are used
);
CREATE INDEX senses_word ON senses (word_id);

-- Soft membership of the RB clusters. Cluster numbers are unique across both languages.
CREATE TABLE word_clusters (
    word_id INTEGER NOT NULL REFERENCES words (id) ON DELETE CASCADE,
    cluster INTEGER NOT NULL,
    weight  REAL NOT NULL,
    PRIMARY KEY (word_id, cluster)
) WITHOUT ROWID;
CREATE INDEX word_clusters_cluster ON word_clusters (cluster);

-- One row a document rather than a word keeps a full directory small. The `translations` view unpacks it.
CREATE TABLE document_senses (
    document_id INTEGER PRIMARY KEY REFERENCES documents (id) ON DELETE CASCADE,
    choices     TEXT NOT NULL  -- JSON array of: sense id * 1000 + confidence in thousandths (999 at most)
);

CREATE VIEW translations AS
SELECT documents.id AS document_id, words.lang, documents.url, words.text AS word, senses.translation,
       choice.value % 1000 / 1000.0 AS confidence, senses.origin
FROM document_senses
CROSS JOIN documents ON documents.id = document_senses.document_id
CROSS JOIN json_each(document_senses.choices) AS choice
CROSS JOIN senses ON senses.id = choice.value / 1000
CROSS JOIN words ON words.id = senses.word_id;
