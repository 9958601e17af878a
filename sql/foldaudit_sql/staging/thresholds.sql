-- One row: the study's [rules].
select * from lake_thresholds
