-- A reviewer's decisions, keyed by text and path. No stage writes here.
CREATE TABLE decisions (
    kind       TEXT NOT NULL CHECK (kind IN ('term', 'category', 'document', 'placement')),
    ja         TEXT NOT NULL,  -- a term, a category path or a URL
    en         TEXT NOT NULL,
    ja_key     TEXT NOT NULL,  -- a term's spelling key; a path or URL as it is
    en_key     TEXT NOT NULL,
    verdict    TEXT NOT NULL CHECK (verdict IN ('accepted', 'rejected')),
    relation   TEXT CHECK (relation IN ('exact', 'broader', 'narrower')),
    category   TEXT,           -- a term's main category at the time, for when the model no longer has the term
    decided_at TEXT NOT NULL,
    PRIMARY KEY (kind, ja_key, en_key)
) WITHOUT ROWID;
CREATE INDEX decisions_en ON decisions (kind, en_key);
