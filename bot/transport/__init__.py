"""To and from the Bot API: receiving durably, and sending within its limits."""
