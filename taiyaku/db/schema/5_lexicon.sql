-- Japanese terms that have at least one English candidate.
CREATE TABLE terms (
    id         INTEGER PRIMARY KEY,
    ja         TEXT NOT NULL UNIQUE,  -- the usual written form
    key        TEXT NOT NULL,         -- the same for all spelling variants
    reading    TEXT NOT NULL,         -- hiragana
    kind       TEXT NOT NULL,         -- noun, name, verb, adjective or collocation
    frequency  INTEGER NOT NULL,
    typicality REAL NOT NULL,         -- of the term for its main category
    keyness    REAL NOT NULL DEFAULT 0,    -- how much the term belongs to this collection, against general language
    is_term    INTEGER NOT NULL DEFAULT 1  -- 0 for a fragment or a free combination of words
);
CREATE INDEX terms_key ON terms (key);

CREATE TABLE term_pairs (
    id          INTEGER PRIMARY KEY,
    term_id     INTEGER NOT NULL REFERENCES terms (id) ON DELETE CASCADE,
    en          TEXT NOT NULL,     -- the usual written form
    en_key      TEXT NOT NULL,
    confidence  REAL NOT NULL,
    rank        INTEGER NOT NULL,  -- 1 for the term's best
    is_new      INTEGER NOT NULL,  -- 0 if the dictionary has this pair
    category_id INTEGER REFERENCES categories (id) ON DELETE SET NULL,  -- the pair's main Japanese category
    signals     TEXT NOT NULL      -- JSON: kind of evidence -> strength
);
CREATE INDEX term_pairs_term ON term_pairs (term_id);
CREATE INDEX term_pairs_en ON term_pairs (en_key);
CREATE INDEX term_pairs_category ON term_pairs (category_id);

-- The pairs that a reviewer accepted and the dictionary has.
CREATE TABLE listed_decisions (
    ja_key TEXT NOT NULL,
    en_key TEXT NOT NULL,
    PRIMARY KEY (ja_key, en_key)
) WITHOUT ROWID;

-- The Japanese categories in which a pair holds.
CREATE TABLE pair_categories (
    pair_id     INTEGER NOT NULL REFERENCES term_pairs (id) ON DELETE CASCADE,
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    weight      REAL NOT NULL,
    PRIMARY KEY (pair_id, category_id)
) WITHOUT ROWID;
CREATE INDEX pair_categories_category ON pair_categories (category_id);

CREATE TABLE examples (
    pair_id INTEGER NOT NULL REFERENCES term_pairs (id) ON DELETE CASCADE,
    rank    INTEGER NOT NULL,  -- 1 for the pair's best
    ja      TEXT NOT NULL,
    en      TEXT NOT NULL,
    ja_url  TEXT NOT NULL,     -- a category's path where the text is its name or description
    en_url  TEXT NOT NULL,
    PRIMARY KEY (pair_id, rank)
);

-- Sentences of paired documents that match.
CREATE TABLE sentence_pairs (
    id          INTEGER PRIMARY KEY,
    ja          TEXT NOT NULL,
    en          TEXT NOT NULL,
    confidence  REAL NOT NULL,
    ja_url      TEXT NOT NULL,
    en_url      TEXT NOT NULL,
    category_id INTEGER REFERENCES categories (id) ON DELETE SET NULL
);
CREATE INDEX sentence_pairs_category ON sentence_pairs (category_id);
CREATE INDEX sentence_pairs_ja ON sentence_pairs (ja);
