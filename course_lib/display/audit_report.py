"""One call that asks the course's questions about test results, and the report that it returns."""

import os
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from numpy.typing import ArrayLike

from course_lib.auditing.evidence import gather
from course_lib.auditing.findings import findings
from course_lib.auditing.sections import Section, sections
from course_lib.display.audit_figure import draw
from course_lib.display.pictures import Picture

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("course_lib.display"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `audit`. `findings` holds its conclusions, as sentences."""

    findings: tuple[str, ...]
    _sections: tuple[Section, ...]
    _picture: Picture

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no other file and no network. It replaces an old one."""
        if Path(path).suffix.lower() not in (".html", ".htm"):  # Or a slip could replace the data.
            raise ValueError(f"path is {os.fspath(path)!r}. Give a name that ends in .html.")
        Path(path).write_text(self._html("audit_page.html") + "\n", encoding="utf-8")

    def _html(self, template: str = "audit.html") -> str:
        return TEMPLATES.get_template(template).render(
            sections=self._sections, picture=self._picture
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": self._html(), "image/png": self._picture.png, "text/plain": repr(self)}

    def __str__(self) -> str:
        return "\n\n".join(map(_as_text, self._sections))

    def __repr__(self) -> str:
        return f"{self}\n\n{self._picture!r}"


def audit(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    threshold: float | None = None,
    positive: object = None,
    miss: float | None = None,
    false_alarm: float | None = None,
    level: float = 0.95,
) -> Report:
    """Report on a model's test results. Make it a cell's last value, print it, or `.save` it.

    `scores` holds probabilities, other scores (higher means more likely positive), or predicted
    labels. Without `threshold`, probabilities are flagged from 0.5; other scores are refused.
    `miss` and `false_alarm` are the costs of one mistake of each kind: give both or neither.

    >>> report = audit([1] * 11 + [0] * 89, [1] * 8 + [0] * 92)
    >>> report.findings[-2]
    'Only 11 positives: recall could be anywhere from 0.43 to 0.90.'
    """
    evidence = gather(y_true, scores, threshold, positive, miss, false_alarm, level)
    said = findings(evidence)
    return Report(said, sections(evidence, said), draw(evidence))


def _as_text(section: Section) -> str:
    lines = [section.title, *textwrap.wrap(section.text, 96)]
    if section.verbatim:
        lines[-1] += f" {section.verbatim}."
    for bullet in section.bullets:
        lines += textwrap.wrap(bullet, 96, initial_indent="- ", subsequent_indent="  ")
    widths = [max(map(len, column)) for column in zip(*section.table, strict=True)]
    for name, *cells in section.table:
        values = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        lines.append("  ".join([name.ljust(widths[0]), *values]))
    return "\n".join(lines)
