-- One row per target: what its page says beside the counts.
with states as (
    select
        target,
        string_agg(
            state || coalesce(
                ' (' || parse_filename(structure) || coalesce(', residues ' || located_region, '')
                || ')',
                ''
            ),
            ' and ' order by state_number
        ) as described_states
    from target_states
    group by target
),

explained as (
    select target, map(list(method), list(explanation)) as explanations
    from target_explanations
    where is_informative
    group by target
),

shown as (
    select *, count(*) over (partition by target) as n_conformations
    from conformations
    qualify is_novel or row_number() over (
            partition by target
            order by n_confident + n_pdb_chains desc, n_models desc, conformation asc
        ) <= 8
),

grouped as (
    select target, n_conformations, list(shown order by conformation) as conformations
    from shown
    group by target, n_conformations
),

nearest as (
    select target, list(chains order by weights, state, conformation) as nearest_chains
    from nearest_training_chains as chains
    semi join (
        select distinct target, weights
        from stored.models inner join stored.model_chains using (model_id, method)
    ) as used using (target, weights)
    where state is not null
        or (target, conformation) in (
            select (shown.target, shown.conformation) from shown
            where is_novel
        )
    group by target
)

select
    target,
    described_states,
    rule_reason,
    concat_ws(
        ' ',
        case when only_state is not null then 'A control, which has only ' || only_state || '.' end,
        case when is_short_region then 'The region is short, and TM-scores judge it harshly.' end,
        'The PDB source is out of date: ' || stale_reason || '.'
    ) as notes,
    metric in ('tm_region', 'rmsd_region') as is_fitted_on_region,
    is_site is true as is_site,
    has_side_chains is true as has_side_chains,
    length(sequence) as n_residues,
    target in (select target from stored.chain_confidence) as has_plddt,
    explanations,
    conformations,
    n_conformations,
    nearest_chains
from target_status
left join (select kind, is_site, has_side_chains from kinds) as kinds using (kind)
left join states using (target)
left join explained using (target)
left join grouped using (target)
left join nearest using (target)
left join stored.ensembles using (target)
