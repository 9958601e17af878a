-- One row per target, state and residue: mean pLDDT over a sample of up to 50 models in that state.
select
    target,
    state,
    residue_position,
    numbering[residue_position] as residue_label,
    residue_position > region_start and residue_position <= region_stop as is_in_region,
    residue_plddt
from stored.plddt_profiles
inner join stored.targets using (target)
