-- One row per target that exactly one method succeeds on.
select
    target,
    successful_methods[1] as method,
    n_methods,
    is_doubtful
from combined_success
where len(successful_methods) = 1
