"""The way between Textual and a real terminal, local or over SSH."""
