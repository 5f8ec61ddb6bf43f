"""SQL models, queries and migrations."""
