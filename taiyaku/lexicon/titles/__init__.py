"""Comparing short texts word by word across the languages: category names, synonyms and titles."""
