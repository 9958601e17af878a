-- One row per target that exactly one method succeeds on, of those in combined_success.
select
    target,
    successful_methods[1] as method,
    n_methods
from combined_success
where len(successful_methods) = 1
