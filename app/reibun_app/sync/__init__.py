"""Keeps a project in files, so that it can live in git."""
