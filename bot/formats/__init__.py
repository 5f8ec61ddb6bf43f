"""File formats: bytes in and plain values out, and the reverse. No SQL and no Telegram."""
