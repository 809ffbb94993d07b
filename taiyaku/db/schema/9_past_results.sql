-- The collection as it was before a crawl. There are two only while a crawl is under way.
CREATE TABLE editions (
    id          INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL UNIQUE
);

-- Each item's best row in that edition, so that the next results can be compared with it.
CREATE TABLE past_results (
    edition    INTEGER NOT NULL REFERENCES editions (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,  -- category, placement or term
    item       TEXT NOT NULL,  -- what a row is about, by a key that outlives a renaming where the source has ids
    answer     TEXT NOT NULL,  -- likewise
    lang       TEXT NOT NULL,  -- the item's side
    ja         TEXT NOT NULL,  -- as in `decisions`
    en         TEXT NOT NULL,
    relation   TEXT,
    confidence REAL NOT NULL,
    status     TEXT NOT NULL,
    title      TEXT,           -- a listing's
    category   TEXT,           -- where the item is on its own side
    PRIMARY KEY (edition, kind, item)
) WITHOUT ROWID;
