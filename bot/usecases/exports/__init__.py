"""Taking a board out: as tables, or whole, to be restored elsewhere."""
