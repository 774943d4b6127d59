"""Standings for others to read: a web page, or Markdown for a README."""

from tournaments.publish.markdown import as_markdown
from tournaments.publish.page import as_html

__all__ = ["as_html", "as_markdown"]
