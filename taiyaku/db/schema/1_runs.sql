-- The run that made each stage's current result.
CREATE TABLE runs (
    stage       TEXT PRIMARY KEY CHECK (stage IN ('crawl', 'translate', 'align', 'extract')),
    version     TEXT NOT NULL,
    settings    TEXT NOT NULL,  -- JSON, with the seed
    fingerprint TEXT NOT NULL,  -- of the version, the settings and every input
    basis       TEXT NOT NULL,  -- the fingerprint of the result before it, on which it was built
    finished_at TEXT NOT NULL,
    seconds     REAL NOT NULL,
    summary     TEXT NOT NULL   -- JSON
);

-- What the user has asked for, noted before any work: each setting, and `crawl` while a crawl is under way.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

-- Working data that one stage hands to the next, as NumPy arrays cut into parts.
CREATE TABLE arrays (
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (name, part)
);
