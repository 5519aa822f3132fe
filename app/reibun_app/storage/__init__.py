"""The database: the one truth about every project. Nothing here knows of HTTP or of extraction."""
