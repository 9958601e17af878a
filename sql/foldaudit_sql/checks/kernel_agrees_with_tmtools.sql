-- In no run's sample do over 1% of the kernel's measurements, and more than one, differ from
-- tmtools' by over 0.001. If this fails, set tm_engine = "tmtools" in the study.
select
    count(*) as n_checked,
    count(*) filter (where tmtools_difference > 0.001) as n_differing,
    'set tm_engine = "tmtools" in the study' as mend
from lake_measurements
semi join lake_measurement_specs using (spec_id)
where spot_check is not null
group by spot_check
having n_differing > greatest(0.01 * n_checked, 1)
