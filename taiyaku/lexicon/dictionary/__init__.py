"""Reading dictionaries and glossaries, compiling them, and looking words up."""
