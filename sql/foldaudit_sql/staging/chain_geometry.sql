-- One row per target and predicted chain: is it a possible chain, and does it pass BioEmu's filter?
select
    measured.* exclude (spec_label, unscored_reason),
    measured.longest_ca_step < 4.5 and longest_peptide_bond < 2.0 and n_clashes = 0 as is_physical,
    case
        when measured.longest_ca_step > thresholds.longest_ca_step
            then format(
                    'no possible chain: neighbours lie {:.1f} Å apart', measured.longest_ca_step
                )
        when measured.odd_step_share > thresholds.odd_step_share
            then format(
                    'no possible chain: {:.0f}% of neighbours are not 2.8 to 4.5 Å apart',
                    100 * measured.odd_step_share
                )
    end as unscored_reason
from measured_models as measured
semi join stored.measured_chains using (target, structure_id, chain)
inner join stored.thresholds using (target)
order by target, structure_id, chain
