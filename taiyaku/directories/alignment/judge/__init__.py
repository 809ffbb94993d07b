"""The optional judge: what a language model is asked, how it is reached, and what its answers weigh."""
