-- One row per structure file or archive found, with what became of it. A file that has vanished
-- stays while the study uses its model.
select
    path,
    status,
    reason,
    is_archive,
    is_present
from stored.files
