"""Dictionaries, Japanese and English analysis, senses, case frames and terms."""
