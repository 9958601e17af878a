"""The user's views, by subject."""

from foldaudit.warehouse.connection import text_literal
from foldaudit_sql import views_by_subject

_OWN_TABLES = "Your own tables"
_DESCRIBED = """
    with objects as (
        select view_name as name, view_name as shown, comment, database_name, schema_name
        from duckdb_views()
        union all
        select table_name, table_name, comment, database_name, schema_name from duckdb_tables()
        union all
        select function_name, function_name || '(' || array_to_string(parameters, ', ') || ')',
            comment, database_name, schema_name
        from duckdb_functions() where function_type = 'table_macro'
    )
    select
        shown as name,
        objects.comment as description,
        coalesce(subjects.subject, {own_tables}) as subject
    from objects
    left join {subjects} using (name)
    where database_name = 'warehouse' and schema_name = 'main'
    order by place, shown
"""


def listing_query() -> str:
    """Return a query for each view's `name`, `description` and `subject`, in reading order."""
    names = [(subject, view.name) for subject, own in views_by_subject().items() for view in own]
    rows = ", ".join(
        f"({place}, {text_literal(subject)}, '{name}')"
        for place, (subject, name) in enumerate(names)
    )
    subjects = f"(values {rows}) as subjects (place, subject, name)"
    return _DESCRIBED.format(subjects=subjects, own_tables=text_literal(_OWN_TABLES))
