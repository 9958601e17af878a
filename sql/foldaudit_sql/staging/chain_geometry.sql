-- One row per target and predicted chain: is it a possible chain, and does it pass BioEmu's filter?
select
    measured.* exclude (spec_label, unscored_reason),
    measured.unscored_reason is null
    and measured.longest_ca_step < 4.5 and longest_peptide_bond < 2.0 and n_clashes = 0
        as is_physical,
    internal.why_impossible(measured, thresholds) as unscored_reason
from measured_models as measured
semi join stored.measured_chains using (target, structure_id, chain)
inner join stored.thresholds using (target)
order by target, structure_id, chain
