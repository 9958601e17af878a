"""`foldaudit check`."""

import textwrap
from pathlib import Path

from foldaudit._base.wording import counted, listed
from foldaudit.pipeline.preview import (
    EntryPreview,
    preview_entries,
    preview_sources,
    preview_targets,
)
from foldaudit.pipeline.rehearsal import rehearse
from foldaudit.pipeline.training_sets import read_lists
from foldaudit.structures.numbering import describe_positions
from foldaudit.study.loading import load_study
from foldaudit.study.resolution import ResolvedTarget


def check_study(location: Path) -> None:
    study = load_study(location)
    targets = preview_targets(study)
    resolved = [target for target in targets if not target.problem]
    print(f"Targets: {len(resolved)} of {len(targets)} resolve")
    for target in resolved + [target for target in targets if target.problem]:
        _print_target(target)
    entries = preview_entries(study)
    print(f"\nPredictions: {counted(len(entries), 'entry', 'entries')}")
    for entry in entries:
        _print_entry(entry)
    sources = preview_sources(study, next((target.sequence for target in resolved), None))
    for origin, result in sources.items():
        print(f"\nPDB source {origin}: {result}")
    for name, chains in read_lists(study).items():
        print(f"\nTraining list of {name}: {counted(len(chains), 'id')}")
    print(f"\nLake: {study.lake}")
    if not resolved:
        raise study.error("no target resolves. The reasons are above")
    if failed := [origin for origin, result in sources.items() if not isinstance(result, str)]:
        raise study.error(f"the PDB source {listed(failed)} doesn't work. The reason is above")
    if empty := [each.entry.path for each in entries if not each.stamps and not each.n_stored]:
        raise study.error(
            f"no structure files at {listed(empty)}. Paths start at the study's folder"
        )
    rehearse(
        study, targets, {path: stamp for each in entries for path, stamp in each.stamps.items()}
    )


def _print_target(target: ResolvedTarget) -> None:
    motion = target.motion
    if target.problem or not motion:
        print(f"  {target.name}: {target.problem or 'no states. Its models are only clustered'}")
        return
    print(f"  {target.name} ({motion.kind.name}{', derived' if motion.is_derived else ''})")
    for sentence in filter(None, (motion.description, motion.border.reason)):
        print(textwrap.indent(textwrap.fill(sentence, 96, break_on_hyphens=False), "    "))
    for state, located in target.regions.items():
        chain, positions = located.chain, located.placement.positions.tolist()
        print(
            f"    {state}: {target.references[state].path}, chain {chain.name}, "
            f"residues {describe_positions(chain, positions)} "
            f"({len(located.placement.paired)} of {len(located.region.positions)})"
        )
        print("      " + "".join(chain.sequence[position] for position in positions))
    if target.regions and target.target.ligand:
        holder = target.site_holder
        found = (
            f"from {holder}"
            if holder
            else "is bound in no state: is_bound and volumes will be NULL"
        )
        print(f"    site: {target.target.ligand} {found}")


def _print_entry(preview: EntryPreview) -> None:
    print(f"  {preview.entry.path} ({preview.entry.method or 'method from the path'})")
    print(
        f"    {counted(len(preview.stamps), 'file')} on disk, {preview.n_unread:,} to be read; "
        f"{preview.n_stored:,} in the lake"
    )
    if preview.unknown_targets:
        print(f"    not targets of this study: {listed(preview.unknown_targets)}")
    if preview.passed_over:
        reasons = (f"{path} ({outcome.reason})" for path, outcome in preview.passed_over.items())
        print(f"    passed over: {listed(reasons, most=3)}")
