"""The samples of the README and the manual."""

import re
from dataclasses import dataclass

from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES += sorted(ROOT.glob("Sources/*/*.docc/*.md"))
NOT_RUN = re.compile(r"(#|//) Not run by this project's CI: \w")


@dataclass
class Sample:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def samples(*languages):
    """Those in one of the languages, or in any, that aren't marked as not run."""
    found = []
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^( *)```(\w*)\n(.*?)^\1```$", text, re.DOTALL | re.MULTILINE):
            if (not languages or block[2] in languages) and not NOT_RUN.match(block[3]):
                line = text.count("\n", 0, block.start()) + 1
                found.append(Sample(str(page.relative_to(ROOT)), line, block[2], block[3]))
    return found
