"""Sources that are already aligned: TMX, XLIFF, gettext catalogues and tables of pairs."""
