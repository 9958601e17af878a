-- One row: the study's own [rules], for what is about all targets together.
select * from lake_study_thresholds
