"""A view for each section: all that its template shows, chosen and worded beforehand."""
