-- A language model's answers, kept so that no question is paid for twice. They are evidence, never decisions.
CREATE TABLE judge_answers (
    model    TEXT NOT NULL,
    ja       TEXT NOT NULL,  -- the category's path
    question TEXT NOT NULL,  -- a digest of all that was sent
    shown    TEXT NOT NULL,  -- JSON: the candidates' paths
    choice   TEXT,           -- one of those paths; '' for "none"; NULL where the reply was neither
    PRIMARY KEY (model, ja, question)
);
