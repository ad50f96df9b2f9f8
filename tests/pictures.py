"""What a reader sees of a figure, taken from its PDF file by Poppler."""

import subprocess
from dataclasses import dataclass
from itertools import combinations
from xml.etree import ElementTree

from matplotlib.transforms import Bbox

# Poppler's box is as high as the font's tallest accent and deepest tail, which few words have.
_INK = 0.8


@dataclass(frozen=True)
class Picture:
    page: Bbox
    words: list[tuple[str, Bbox]]

    @classmethod
    def of(cls, pdf):
        root = ElementTree.fromstring(subprocess.check_output(["pdftotext", "-bbox", pdf, "-"]))
        page = root.find(".//{*}page")
        corners = ("xMin", "yMin", "xMax", "yMax")
        return cls(
            Bbox.from_extents(0, 0, float(page.get("width")), float(page.get("height"))),
            [
                (word.text, Bbox.from_extents(*(float(word.get(c)) for c in corners)))
                for word in page
            ],
        )

    @property
    def inches(self):
        return tuple(round(float(points) / 72, 2) for points in self.page.size)

    def faults(self):
        """The words that are cut off, and those that overlap."""
        inked = [(text, box.expanded(1, _INK).extents.tolist()) for text, box in self.words]
        width, height = self.page.size
        cut = [text for text, b in inked if min(b) < 0 or b[2] > width or b[3] > height]
        return cut + [
            (first, second)
            for (first, a), (second, b) in combinations(inked, 2)
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
        ]
