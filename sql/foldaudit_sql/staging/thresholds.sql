-- One row per target: its [rules].
select * from lake_thresholds
