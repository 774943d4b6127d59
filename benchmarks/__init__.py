"""Measurements of speed and strength. docs/benchmarks.md gives their methods and results."""
