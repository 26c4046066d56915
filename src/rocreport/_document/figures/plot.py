"""A figure of the report: its words, and the panels that draw it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from rocreport._document.figures.panel import Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Plot:
    """A figure that is drawn when it is first needed. `alt` is for readers who cannot see it.

    `fetch` gets its images from the second process, if there is one.
    """

    caption: str
    alt: str
    panels: Sequence[Panel]
    is_small: bool = False
    is_wide: bool = False
    fetch: Callable[[], list[str] | None] | None = None

    @cached_property
    def images(self) -> list[str]:
        """An SVG image for each panel, so that they can flow on a narrow screen."""
        if self.fetch and (images := self.fetch()):
            return images
        from rocreport._document.figures.canvas import svg_of

        return [svg_of([panel]) for panel in self.panels]

    @property
    def pictures(self) -> list[bytes]:
        """A PNG picture for each panel."""
        from rocreport._document.figures.canvas import png_of

        return [png_of([panel], 200) for panel in self.panels]

    def svg(self) -> bytes:
        from rocreport._document.figures.canvas import svg_file_of

        return svg_file_of(self.panels).encode()

    def png(self) -> bytes:
        from rocreport._document.figures.canvas import png_of

        return png_of(self.panels, 300)

    def pdf(self) -> bytes:
        from rocreport._document.figures.canvas import pdf_of

        return pdf_of(self.panels)

    def draw_on(self, host: "Axes") -> None:
        from rocreport._document.figures.canvas import draw_on

        draw_on(host, self.panels)
