-- Pairs that mean the same. A pair that is not here is a concept of its own.
CREATE TABLE concept_pairs (
    ja_key  TEXT NOT NULL,
    en_key  TEXT NOT NULL,
    concept INTEGER NOT NULL,  -- numbered anew by each run
    place   INTEGER NOT NULL,  -- 1 for the pair whose terms are preferred
    PRIMARY KEY (ja_key, en_key)
) WITHOUT ROWID;
CREATE INDEX concept_pairs_concept ON concept_pairs (concept);

-- A concept that would still join the two terms of a rejected pair falls apart until the next run.
CREATE VIEW concepts AS
SELECT concept, place, ja_key, en_key FROM concept_pairs WHERE concept NOT IN (
    SELECT j.concept FROM decisions d
    CROSS JOIN concept_pairs j ON j.ja_key = d.ja_key AND j.en_key <> d.en_key
    CROSS JOIN concept_pairs e ON e.concept = j.concept AND e.en_key = d.en_key AND e.ja_key <> d.ja_key
    WHERE d.kind = 'term' AND d.verdict = 'rejected'
);
