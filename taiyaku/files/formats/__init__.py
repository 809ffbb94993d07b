"""Writers of the export formats. Each takes a binary stream and an `Export`, and streams its rows."""
