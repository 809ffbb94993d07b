"""Placing texts in the other tree, and the merged directory."""
