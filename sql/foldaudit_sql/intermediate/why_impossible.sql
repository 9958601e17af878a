-- Why a predicted chain is no possible one, or NULL, from its geometry and its target's thresholds.
create macro internal.why_impossible(measured, thresholds) as case
    when measured.longest_ca_step > thresholds.longest_ca_step
        then format('no possible chain: neighbours lie {:.1f} Å apart', measured.longest_ca_step)
    when measured.odd_step_share > thresholds.odd_step_share
        then format(
                'no possible chain: {:.0f}% of neighbours are not 2.8 to 4.5 Å apart',
                100 * measured.odd_step_share
            )
    else measured.unscored_reason
end
