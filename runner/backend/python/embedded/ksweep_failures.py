"""Turns an exception into a case's status and reason."""

from __future__ import annotations

import os
import traceback


class Failure(Exception):
    """Ends a request or a call with one of ksweep's statuses."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def reply_for(error: BaseException, status: str) -> bytes:
    """Prints the traceback of a user's exception, which goes to the case's log."""
    if isinstance(error, Failure):
        status, reason = error.status, str(error)
    elif isinstance(error, ModuleNotFoundError) and error.name:
        status, reason = "skipped", f"Python has no module '{error.name}'"
    else:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((os.path.dirname(__file__), "<frozen"))
        ]
        summary = traceback.format_exception_only(type(error), error)
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames), *summary]
        os.write(2, "".join(lines).encode(errors="backslashreplace"))
        place = f", at {os.path.basename(frames[0].filename)}:{frames[0].lineno}" if frames else ""
        reason = f"{type(error).__name__}: {' '.join(str(error).split())}".rstrip(": ") + place
    return f"{status}\n{reason}".encode(errors="backslashreplace")
