"""What a process holds in memory: each project as a base and its edits, kept in step with the database."""
