"""Reading and writing files as users keep them."""
