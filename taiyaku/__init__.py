"""Align a Japanese and an English directory, and mine a bilingual lexicon from them."""

__version__ = "0.1.0"
