"""What every section's view has."""


class Section:
    """`id` names its template, and its anchor in the page."""

    id: str
    title: str
