"""Each word's candidate translations, the choice for each occurrence, and their revision by the mined pairs."""
