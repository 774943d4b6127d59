"""Connects Textual to a real terminal, local or over SSH."""
