"""Every limit on input, in one place. docs/sources.md lists the main ones."""

MB = 1 << 20

# Files
MAX_EXPANSION = 200  # unpacked bytes for each packed byte; real dumps reach about 10
EXPANSION_ALLOWANCE = 64 * MB  # what any file may unpack to, whatever its ratio
MAX_LINE_BYTES = 64 * MB
MAX_FIELD_CHARS = 10_000_000
MAX_HEADER_LINE = 50  # a table's header is looked for this far down
MAX_COLUMNS = 16_384  # and this far to the right
MAX_REREAD_LINES = 5_000_000  # lines read again after quotes that were never closed
MAX_SHEET_CELLS = 50_000_000  # rows times columns
MAX_HTML_TAGS = 100_000  # what follows them in a page is not read
MAX_HTML_DEPTH = 1000  # likewise; browsers stop at 512

# Categories
MAX_PATH_STEPS = 64  # Curlie reaches about 15
MAX_PATH_CHARS = 4096

# Reviewing
MAX_SENTENCE_CHARS = 100_000  # of each side of a sentence pair that is decided
MAX_REQUEST_BYTES = 64 * MB  # of the decisions that the page sends in one step

# Clustering
MAX_GRAPH_EDGES = 50_000_000
MAX_PAPER_CELLS = 100_000_000  # words times spins, in the paper's annealer

# Dictionaries and glossaries
MAX_EDICT_LINE_CHARS = 30_000
MAX_ENTRY_FORMS = 2000  # spellings times readings
MAX_ENTITY_CHARS = 1000

# The web
MAX_DOWNLOAD_BYTES = 20_000 * MB
MAX_PAGE_BYTES = 5 * MB  # after unpacking
MAX_PAGE_CHARS = 20_000  # of a site's main text; the rest is dropped
MAX_REDIRECTS = 5
MAX_REQUEST_SECONDS = 30  # for a whole page; for a download, the longest silence
MAX_WAIT_SECONDS = 300  # a host that asks for a longer pause is left for the next run
MAX_CONNECTIONS = 100
MAX_WALKED_PAGES = 1_000_000
