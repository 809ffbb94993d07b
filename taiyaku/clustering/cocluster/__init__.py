"""Co-clusters of verbs and the nouns that they take."""
