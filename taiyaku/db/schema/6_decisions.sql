-- A reviewer's decisions, keyed by text and path. No stage writes here.
CREATE TABLE decisions (
    kind       TEXT NOT NULL CHECK (kind IN ('term', 'category', 'document')),
    ja         TEXT NOT NULL,  -- a term, a category path or a URL
    en         TEXT NOT NULL,
    verdict    TEXT NOT NULL CHECK (verdict IN ('accepted', 'rejected')),
    relation   TEXT CHECK (relation IN ('exact', 'broader', 'narrower')),
    decided_at TEXT NOT NULL,
    PRIMARY KEY (kind, ja, en)
);
