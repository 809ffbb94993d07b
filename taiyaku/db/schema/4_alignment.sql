-- The best few English candidates of every Japanese category.
CREATE TABLE category_links (
    ja_id      INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    en_id      INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    relation   TEXT NOT NULL CHECK (relation IN ('exact', 'broader', 'narrower')),
    confidence REAL NOT NULL,
    rank       INTEGER NOT NULL,  -- 1 for the Japanese category's best
    evidence   TEXT NOT NULL,     -- JSON: kind of evidence -> strength
    PRIMARY KEY (ja_id, en_id)
) WITHOUT ROWID;
CREATE INDEX category_links_en ON category_links (en_id);

-- The best few English candidates of every Japanese document.
CREATE TABLE document_pairs (
    ja_id      INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    en_id      INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    confidence REAL NOT NULL,  -- that the two are about the same thing
    similarity REAL NOT NULL,
    rank       INTEGER NOT NULL,
    PRIMARY KEY (ja_id, en_id)
) WITHOUT ROWID;
CREATE INDEX document_pairs_en ON document_pairs (en_id);
