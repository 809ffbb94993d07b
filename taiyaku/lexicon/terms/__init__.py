"""Finding terms in both languages, and ranking each Japanese term's English candidates."""
