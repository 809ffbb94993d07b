"""Comparing Japanese and English words by their sound."""
