-- As document_pairs, where either is a category's synonym. They serve only to mine terms.
CREATE TABLE synonym_pairs (
    ja_id      INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    en_id      INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    confidence REAL NOT NULL,
    similarity REAL NOT NULL,
    PRIMARY KEY (ja_id, en_id)
) WITHOUT ROWID;
CREATE INDEX synonym_pairs_en ON synonym_pairs (en_id);
