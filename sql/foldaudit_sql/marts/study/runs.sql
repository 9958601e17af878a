-- One row per run that changed the warehouse, with what it ran on.
select
    published_at::timestamp as published_at,
    versions,
    settings
from stored.runs
