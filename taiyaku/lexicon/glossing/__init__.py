"""Glosses: texts in the other language, phrase by phrase, for a reader to follow."""
