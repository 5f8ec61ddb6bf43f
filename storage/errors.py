"""Why a database cannot be used."""


class UnusableDatabase(Exception):
    """The text names the cause, and holds no password."""
