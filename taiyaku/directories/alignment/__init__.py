"""Category links and document pairs."""
