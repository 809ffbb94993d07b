"""Sparse rows, ragged arrays and nearest neighbours. Knows nothing of languages or SQLite."""
