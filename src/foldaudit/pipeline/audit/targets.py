"""The targets of an audit: one for each protein that the surveyed models hold."""

from collections.abc import Sequence

import polars as pl

from foldaudit._base.errors import UserError
from foldaudit._base.wording import counted
from foldaudit.pipeline.audit.files import File, predictor_of
from foldaudit.pipeline.audit.names import name_proteins
from foldaudit.pipeline.audit.proteins import group_sequences
from foldaudit.pipeline.audit.survey import Survey
from foldaudit.study.drafts import DraftTarget
from foldaudit.study.schema import Rules


def find_targets(
    survey: Survey, given: Sequence[str], rules: Rules
) -> tuple[list[File], dict[str, DraftTarget]]:
    """Return every found file with its proteins' numbers, and the targets in that order."""
    chains = _predicted_chains(survey, rules)
    counts = chains.group_by("sequence_id").agg(pl.col("n_frames").sum())
    proteins = group_sequences({survey.sequences[i]: n for i, n in counts.rows()}, rules)
    if not proteins:
        raise UserError("no model there has a chain with a protein's sequence")
    numbers = {sequence: n for n, own in enumerate(proteins.values()) for sequence in own}
    by_id = {i: numbers.get(survey.sequences[i]) for i in counts["sequence_id"]}
    protein = pl.col("sequence_id").replace_strict(by_id, return_dtype=pl.Int64)
    chains = chains.with_columns(protein=protein).drop_nulls("protein")
    held = dict(chains.group_by("path").agg("protein").rows())
    files = [
        File(
            path,
            frozenset(held.get(path, ())),
            job,
            predictor_of(path, weights),
            is_experiment and not is_declared,
        )
        for path, job, weights, is_experiment, is_declared in survey.files.iter_rows()
    ]
    summary = (
        chains.group_by("protein")
        .agg(pl.col("chain").mode().min(), n_files=pl.col("path").n_unique())
        .sort("protein")
    )
    names = name_proteins([f for f in files if f.proteins], summary["chain"].to_list(), given)
    targets = {
        name: DraftTarget(sequence, [_note(n_files, len(own))])
        for name, (sequence, own), n_files in zip(
            names, proteins.items(), summary["n_files"], strict=True
        )
    }
    return files + [File(path) for path in survey.other_paths], targets


def _predicted_chains(survey: Survey, rules: Rules) -> pl.DataFrame:
    """A short peptide beside a longer chain is a ligand, and no target."""
    lengths = {i: len(sequence) for i, sequence in survey.sequences.items()}
    length = pl.col("sequence_id").replace_strict(lengths)
    return (
        survey.chains.join(survey.files.filter(is_experiment=False), on="path", how="semi")
        .with_columns(length=length)
        .filter(
            pl.col("length") >= pl.col("length").max().over("path").clip(0, rules.match_residues)
        )
    )


def _note(n_files: int, n_sequences: int) -> str:
    variants = f", with {n_sequences:,} variants of this sequence" if n_sequences > 1 else ""
    return f"Found in {counted(n_files, 'file')}{variants}."
