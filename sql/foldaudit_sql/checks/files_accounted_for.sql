-- Every file found is listed; an ingested one gives a model, and any other has a reason.
select
    path,
    'found, but not listed' as fault
from lake_found_files
anti join stored.files using (path)
union all
select
    path,
    'ingested, but gives no model' as fault
from stored.files
anti join stored.models using (path)
where status = 'ingested' and not is_archive
union all
select
    path,
    'gives a model, but is not listed' as fault
from stored.models
anti join stored.files using (path)
union all
select
    path,
    'not ingested, with no reason' as fault
from stored.files
where status is distinct from 'ingested' and reason is null
