"""The failures that foldaudit explains in words, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A mistake that the user can mend. The message gives the file, the cause and the mend."""


class RunError(Exception):
    """A run that could not finish. The last published warehouse is untouched."""


class UnresolvedError(Exception):
    """A target can't be measured. The message is its reason in `target_status`."""


class BadFileError(Exception):
    """One input file is unusable. The message is its reason in the `files` view."""


class UnreadableFileError(BadFileError):
    """The system refused a file. Its content may be sound, so it is tried again at each run."""

    def __init__(self, error: OSError | str) -> None:
        cause = (error.strerror or str(error)).lower() if isinstance(error, OSError) else error
        super().__init__(f"can't be read: {cause}")


def suggest(given: str, valid: Iterable[str]) -> str:
    """Return a question that offers the valid name nearest to a mistyped one."""
    by_folded_name = {name.casefold(): name for name in valid}
    nearest = get_close_matches(given.casefold(), by_folded_name, n=1, cutoff=0)
    return f"Did you mean '{by_folded_name[nearest[0]]}'?" if nearest else "There are none."
