-- One row per number of models that methods are compared at: 1, 2, 5, 10 and on.
select (step * power(10, decade))::bigint as budget
from (values (1), (2), (5)) as steps (step)
cross join range(7) as decades (decade)
