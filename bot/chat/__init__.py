"""From an update to its replies: routing, access, and what a handler is given."""
