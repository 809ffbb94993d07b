"""Using what a run has stored: looking up, explaining, evaluating, deciding and exporting."""
