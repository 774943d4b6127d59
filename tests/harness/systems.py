"""Marks for tests that some systems cannot run."""

import sys

import pytest


def not_on_windows(reason: str) -> pytest.MarkDecorator:
    """Skip a test on Windows, for this reason."""
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)
