"""Sources, the category tree, and the matching of categories and documents."""
