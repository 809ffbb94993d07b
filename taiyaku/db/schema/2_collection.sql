CREATE TABLE sources (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,      -- a full path, or a URL without its secrets
    format      TEXT NOT NULL,
    credit      TEXT NOT NULL DEFAULT '',  -- the notice that the source's licence demands
    fingerprint TEXT NOT NULL,             -- of what was taken from the source
    options     TEXT,                      -- JSON: those that it was read with
    stamp       TEXT,                      -- of its files' sizes and times; NULL if it is read only when it is named
    batch       INTEGER NOT NULL DEFAULT 0,  -- the same for sources that were read together
    replaced_lang TEXT                     -- the side that another source has taken over from it
);

-- Every ancestor of a category has a row, up to but not including its language's root (World/Japanese).
-- An index letter has none: the parent of Bands/A/ABBA is Bands.
CREATE TABLE categories (
    id          INTEGER PRIMARY KEY,
    lang        TEXT NOT NULL CHECK (lang IN ('ja', 'en')),
    path        TEXT NOT NULL,  -- as in the source, steps joined by /; a / inside a step is written ／
    name        TEXT NOT NULL,  -- the last step, with spaces for underscores, and without the id that parts namesakes
    parent_id   INTEGER REFERENCES categories (id) ON DELETE CASCADE,
    external_id TEXT,           -- the source's own id
    description TEXT NOT NULL DEFAULT '',
    source_id   INTEGER REFERENCES sources (id) ON DELETE SET NULL,
    UNIQUE (lang, path)
);
CREATE INDEX categories_parent ON categories (parent_id);

-- The sources that name a category. It stays for as long as one does, or as anything is in it.
CREATE TABLE category_sources (
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    source_id   INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    PRIMARY KEY (category_id, source_id)
) WITHOUT ROWID;

-- One listing. A URL that is listed in two categories has two rows.
-- A category's synonyms are here too, each as a title with no text, since the stages weigh them as they do titles.
CREATE TABLE documents (
    id          INTEGER PRIMARY KEY,
    category_id INTEGER NOT NULL REFERENCES categories (id) ON DELETE CASCADE,
    source_id   INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    url         TEXT NOT NULL,  -- a stable made-up name where the source gives no URL
    title       TEXT NOT NULL,
    text        TEXT NOT NULL,
    digest      INTEGER,  -- of the category, URL, title and text: an unchanged listing keeps its id
    is_synonym  INTEGER NOT NULL DEFAULT 0,
    -- Of a file: for each line of the text, its kind (h heading, p paragraph, i item, c cell), #ids and >link targets.
    -- Of a side of a translation unit, which shares its URL with the other: 'unit', and from the next line on the
    -- segment as it was given, if that had access keys (_Open).
    structure   TEXT NOT NULL DEFAULT ''
);
CREATE INDEX documents_category ON documents (category_id, url);  -- the order in which the stages read them

-- The sources that brought a document too, besides its own.
CREATE TABLE shared_documents (
    document_id INTEGER NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    source_id   INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    PRIMARY KEY (document_id, source_id)
) WITHOUT ROWID;

CREATE VIEW document_sources AS
SELECT id AS document_id, category_id, source_id FROM documents
UNION ALL
SELECT document_id, category_id, shared.source_id FROM shared_documents shared JOIN documents ON id = document_id;

-- The documents that a directory shows.
CREATE VIEW listings AS SELECT id, category_id, url, title, text FROM documents WHERE NOT is_synonym;

CREATE VIEW synonyms AS SELECT category_id, title AS synonym FROM documents WHERE is_synonym;

-- Fetched sites, keyed by URL so that they outlive a recrawl.
CREATE TABLE pages (
    url        TEXT PRIMARY KEY,
    text       TEXT,  -- NULL where the page failed or was left out
    failure    TEXT,
    retry      INTEGER NOT NULL DEFAULT 0,  -- whether the next fetch tries again
    digest     INTEGER,  -- of the text, to find the identical pages of parked domains
    fetched_at TEXT NOT NULL,
    earlier_text   TEXT,  -- during a fetch: what the page had, in case the new text proves to be a parked domain's
    earlier_digest INTEGER
);

-- Links that the directory's editors made. The target may be missing from `categories`.
-- A category with several parents is the target of a symbolic link from each but the one in its path.
CREATE TABLE editor_links (
    source_id INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    kind      TEXT NOT NULL CHECK (kind IN ('altlang', 'symbolic')),
    path      TEXT NOT NULL,  -- for altlang, the Japanese category
    target    TEXT NOT NULL,  -- for altlang, the English category
    PRIMARY KEY (source_id, kind, path, target)
) WITHOUT ROWID;
