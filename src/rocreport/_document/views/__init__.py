"""A view for each section: all that its template shows, chosen and worded beforehand."""


class Section:
    """`id` names its template, and its anchor in the page."""

    id: str
    title: str
