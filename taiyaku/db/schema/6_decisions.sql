-- A reviewer's decisions, keyed by text and path. A crawl moves them with what they are about; none is ever deleted.
CREATE TABLE decisions (
    kind       TEXT NOT NULL CHECK (kind IN ('term', 'category', 'document', 'placement', 'sentence')),
    ja         TEXT NOT NULL,  -- a term, a category path, a URL or a sentence
    en         TEXT NOT NULL,  -- one side is empty where the verdict is on the other alone
    ja_key     TEXT NOT NULL,  -- a term's spelling key; anything else as it is
    en_key     TEXT NOT NULL,
    verdict    TEXT NOT NULL CHECK (verdict IN ('accepted', 'rejected', 'no counterpart', 'not a term')),
    relation   TEXT CHECK (relation IN ('exact', 'broader', 'narrower')),
    category   TEXT,           -- a term's main category at the time, for when the model no longer has the term
    decided_at TEXT NOT NULL,
    PRIMARY KEY (kind, ja_key, en_key)
) WITHOUT ROWID;
CREATE INDEX decisions_en ON decisions (kind, en_key);

-- Where a term's candidates held when it was decided. What is accepted for it belongs to all these categories.
CREATE TABLE decided_fields (
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    ja_key      TEXT NOT NULL,
    PRIMARY KEY (ja_key, category_id)
) WITHOUT ROWID;
CREATE INDEX decided_fields_category ON decided_fields (category_id);

-- Those that came to be about the same pair as another, by a renaming or by new spelling keys, and lost to it.
CREATE TABLE displaced_decisions (
    kind       TEXT NOT NULL,
    ja         TEXT NOT NULL,
    en         TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    relation   TEXT,
    decided_at TEXT NOT NULL
);

-- What a decided category or listing was last known by, so that it can be found under another path or URL.
CREATE TABLE traces (
    lang       TEXT NOT NULL,
    name       TEXT NOT NULL,  -- the path or URL
    is_listing INTEGER NOT NULL,
    mark       TEXT NOT NULL,
    depth      INTEGER NOT NULL,
    PRIMARY KEY (lang, name, mark)
) WITHOUT ROWID;
