"""Similarities, graphs and clustering: arrays in, arrays out."""
