-- One row per rule for putting a chain in a state. A chain is in the nearest state, if it passes.
with rules as (
    select
        unnest([
            ('chakravarty', 'tm_region', '>', tm_region, 'fold', 'Chakravarty et al. 2024'),
            ('lazou', 'pocket_distance', '<', pocket_radius, 'pocket', 'Lazou et al. 2024'),
            (
                'region_rmsd',
                'rmsd_region',
                '<=',
                rmsd_region,
                null,
                'Chakravarty et al., second rule'
            ),
            ('lenient_region', 'tm_region', '>', lenient_tm_region, null, 'CF-random'),
            ('whole_chain', 'tm_chain', '>=', tm_chain, null, 'Cfold and ProMiSE')
        ]) as listed
    from stored.thresholds
)

select
    listed[1] as rule,
    listed[2] as metric,
    listed[3] as comparison,
    listed[4] as threshold,
    listed[5] as default_for,
    listed[6] as provenance
from rules
