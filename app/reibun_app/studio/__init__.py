"""Web pages for those who keep a project's examples. They use the public API only."""
