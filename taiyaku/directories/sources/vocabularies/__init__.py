"""Classifications as they are published: SKOS, OWL and OBO."""
