"""The declaration of a column."""

import msgspec


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A column's meaning, with its units, and the range that a check holds it to."""

    doc: str
    type: str | None = None  # a pyarrow alias, with [] for a list; None if only views have it
    min: float | None = None
    max: float | None = None
