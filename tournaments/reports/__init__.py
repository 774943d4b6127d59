"""A run's report, and its layouts for the terminal, Markdown and HTML."""
