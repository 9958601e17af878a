"""Altair charts of the warehouse's views, and the report that holds them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foldaudit.warehouse.connection import Connection
    from foldaudit_dashboards.style import Chart


def chart(
    connection: "Connection", name: str, target: str | None = None, variant: str | None = None
) -> "Chart":
    """Draw one of the report's figures, as in a notebook.

    Parameters
    ----------
    connection
        From `foldaudit.connect`.
    name
        The figure's name, as the report shows it above its SQL.
    target
        The target, for a figure of one.
    variant
        The label of one of the figure's buttons in the report; by default the first.
    """
    # Imported here, so that a run with nothing new doesn't load Altair.
    from foldaudit_dashboards.figures import draw_figure

    return draw_figure(connection, name, target, variant)
