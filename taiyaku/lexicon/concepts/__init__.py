"""Concepts: translation pairs that mean the same, found by clustering both languages in one graph."""
