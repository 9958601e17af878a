select
    target,
    state,
    coalesce(try_cast(regexp_extract(residue_label, '-?\d+') as integer), residue_position)
        as residue,
    coalesce(is_in_region, false) as is_in_region,
    round(residue_plddt, 1) as plddt
from plddt_profiles
order by target, state, residue_position
