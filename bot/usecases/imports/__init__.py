"""Bringing what files say onto a board: matching, planning, applying and undoing."""
