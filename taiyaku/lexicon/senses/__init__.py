"""Each word's candidate translations, its sense clusters, and the choice for each occurrence."""
