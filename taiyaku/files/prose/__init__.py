"""The prose of HTML, Markdown, text, PDF and Word files, block by block."""
