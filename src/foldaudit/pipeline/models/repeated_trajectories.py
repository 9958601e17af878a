"""BioEmu's later trajectories, which hold its samples again: with side chains, and equilibrated.

Frames that fail on the way are left out, so the files are matched and not their frames.
"""

import polars as pl

_LATER = r"_(?:sidechain_rec|md_equil)\.xtc$"


def repeated_trajectories(labels: pl.DataFrame) -> pl.DataFrame:
    """Return `path`, `method` and `original` where a method also has the file that one repeats."""
    path = pl.col("path")
    own = labels.select("path", "method").filter(path.str.ends_with(".xtc")).unique()
    earlier = pl.concat_list(
        path.str.replace(_LATER, ".xtc"),
        path.str.replace(r"[^/]*$", "samples.xtc"),  # the later ones can be given another name
        path.str.replace(_LATER, "_sidechain_rec.xtc"),
    )
    return (
        own.filter(path.str.contains(_LATER))
        .with_columns(original=earlier)
        .explode("original")
        .filter(path != pl.col("original"))
        .join(
            own.rename({"path": "original"}),
            on=["original", "method"],
            how="semi",
            maintain_order="left",
        )
        .unique(["path", "method"], keep="first")
    )
