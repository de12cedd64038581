"""Bundled data sets, and reading your own."""
