"""Warnings that point at the user's line."""

import inspect
import warnings


def warn(*notes: str) -> None:
    """Warns of each note, from the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, stacklevel=level)
