"""Japanese and English analysis: sentences, tokens, phrases and case frames."""
