"""Keyness as one page that needs no other file, and has no script."""

from collections import Counter
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from lexkit.lexicon._labels import named
from lexkit.reports._html import Section, direction, document, terms_section
from lexkit.reports._terms import OF_TABLES

_PLOTTED, _DETAILED = 12, 45  # labels in each direction
_WORDS = 12
_SIGNIFICANT = 6.63  # the log-likelihood at which p is 0.01
_STYLE = """
body { overflow-wrap: anywhere }
.over { --colour: #3d82cc }
.under { --colour: #d9822e }
/* Both plots are in one grid, so that their bars have one scale. */
.plots { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) auto auto; column-gap: .8rem }
.plots h3 { grid-column: 1 / -1 }
.plot { display: contents }
.plot a, .axis { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid;
  align-items: center; padding: 2px 0; color: inherit; text-decoration: none }
.plot a:hover { background: var(--faint) }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
svg { width: 100%; height: 1.1rem; fill: var(--colour); border-left: 1px solid #888 }
.weak svg { fill-opacity: .3 }
section { border-left: 4px solid var(--colour); padding-left: .8rem; break-inside: avoid }
.lines { display: grid; grid-template-columns: minmax(0, 1fr) fit-content(30%) minmax(0, 1fr) 12rem }
.line { display: contents }
.left, .right, .source { display: flex; overflow: hidden; white-space: pre }
.left, .source { justify-content: end }
.source { margin-inline-start: 1rem; align-items: center }
mark { background: none; color: inherit; font-weight: 700; text-align: center; margin: 0 .3rem }
@media (max-width: 44rem) {
  .plots { grid-template-columns: minmax(0, 1fr) auto auto }
  .plot a > :first-child { grid-column: 1 / -1 }
  .axis > :first-child { display: none }
  .lines, .line { display: block }
  .line { padding: .3rem 0; border-top: 1px solid var(--faint) }
  .left, .right, .source { display: inline; white-space: normal; margin: 0 }
  mark { margin: 0; background: color-mix(in srgb, var(--colour) 25%, transparent) }
}
"""


class Part(NamedTuple):
    """The target or the reference."""

    role: str
    description: str
    documents: int
    words: int


class Examples(NamedTuple):
    words: Counter[str]
    lines: list[tuple[str, str, str, str]]  # the source, and the left, middle and right of the line


def shown(figures: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that the page has room for, with `is_overused`."""
    is_overused = figures["log_ratio"] >= 0
    return figures.assign(is_overused=is_overused).groupby("is_overused").head(_DETAILED)


def page(
    figures: pd.DataFrame,
    examples: Mapping[str, Examples],
    target: Part,
    reference: Part,
    table: str,
    language: str,
) -> str:
    rows = shown(figures)
    plots, details = [], []
    for style, part, own in (
        ("over", target, rows[rows["is_overused"]]),
        ("under", reference, rows[~rows["is_overused"]]),
    ):
        if own.empty:
            continue
        title = f"Used more in the {part.role.lower()}{_described(part)}"
        bars = "".join(_bar(row, figures["log_likelihood"].max()) for row in own.head(_PLOTTED).itertuples())
        plots.append(f'<h3>{title}</h3><div class="plot {style}">{_AXIS}{bars}</div>')
        labels = "\n".join(
            f'<section id="label-{row.Index}" class="{style}"><h3>{_label(row)}</h3>'
            f"{_counts(row, target, reference)}{_examples(examples[row.label], language)}</section>"
            for row in own.itertuples()
        )
        details.append(Section(style, title, labels))
    strongest = "\n".join(plots) or "<p>No word of either side has a label in this table.</p>"
    selection = (
        f"<p>Below are {len(rows):,} of the {len(figures):,} labels that occur. A label's commonest words "
        "and its lines come from the side that uses it more.</p>"
    )
    sections = [
        Section("strongest", "The strongest differences", f'<div class="plots">{strongest}</div>'),
        Section("reading", "How to read this page", _EXPLANATION + selection),
        *details,
        terms_section(["Keyness", "Label table", *OF_TABLES.get(table, ())], language),
    ]
    return document(f"Keyness of {table}", _STYLE, map(_size, (target, reference)), sections)


_AXIS = (
    '<div class="axis"><span></span><span></span><small class="number">Log-likelihood</small>'
    '<small class="number">Log ratio</small></div>'
)
_EXPLANATION = f"""
<p>A bar shows the log-likelihood, which grows with the evidence that the two sides differ. A pale bar is
under {_SIGNIFICANT}, which chance alone would reach for one label in a hundred. The log ratio says how large
the difference is: +1 is twice as frequent in the target, +2 four times, and −1 half.</p>
<p>The test treats words as independent, so one document can make a label stand out. Labels are also assigned
automatically, and some are wrong. Check a label's documents and lines before you rely on it.</p>"""


def _described(part: Part) -> str:
    return f" (<bdi>{escape(part.description)}</bdi>)" if part.description else ""


def _size(part: Part) -> str:
    documents = f"{part.documents:,} document{'s' * (part.documents != 1)}"
    return f"<p><b>{part.role}</b>{_described(part)}: {part.words:,} words in {documents}</p>"


def _label(row: Any) -> str:
    says_more = named(row.label, row.name) != row.label
    name = f" <small><bdi>{escape(row.name)}</bdi></small>" if says_more else ""
    return f"<span><bdi>{escape(row.label)}</bdi>{name}</span>"


def _bar(row: Any, longest: float) -> str:
    share = row.log_likelihood / max(longest, _SIGNIFICANT)
    style = "weak" if row.log_likelihood < _SIGNIFICANT else "strong"
    return (
        f'<a href="#label-{row.Index}" class="{style}">{_label(row)}'
        f'<svg aria-hidden="true"><rect width="{share:.2%}" height="100%"/></svg>'
        f'<span class="number">{row.log_likelihood:,.1f}</span>'
        f'<span class="number">{row.log_ratio:+.2f}</span></a>'
    )


def _counts(row: Any, target: Part, reference: Part) -> str:
    sides = (target, row.target, row.target_documents), (reference, row.reference, row.reference_documents)
    counts = " ".join(
        f"{part.role}: {frequency:,} ({1000 * frequency / part.words:,.1f} per 1,000 words), "
        f"in {documents:,} of {part.documents:,} documents."
        for part, frequency, documents in sides
    )
    figures = f"Log-likelihood {row.log_likelihood:,.1f}, log ratio {row.log_ratio:+.2f}."
    return f"<p><small>{figures} {counts}</small></p>"


def _examples(examples: Examples, language: str) -> str:
    words = " ".join(
        f'<span class="word"><bdi>{escape(str(word))}</bdi> <small>{frequency:,}</small></span>'
        for word, frequency in examples.words.most_common(_WORDS)
    )
    lines = "".join(
        f'<div class="line"><span class="left">{left}</span><mark>{text}</mark>'
        f'<span class="right">{right}</span> '
        f'<small class="source" title="{source}"><bdi>{source}</bdi></small></div>'
        for source, left, text, right in (map(escape, line) for line in examples.lines)
    )
    written = "".join(left + text + right for _, left, text, right in examples.lines)
    attributes = f'lang="{escape(language)}" dir="{direction(written)}"'
    return f'<div {attributes}><p>{words}</p><div class="lines">{lines}</div></div>'
