"""Readers for every kind of source. Each yields the records of records.py."""
