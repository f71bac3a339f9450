"""Keyness as one page that needs no other file, and has no script."""

from collections import Counter
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from lexkit.lexicon._labels import named
from lexkit.reports._stats_html import _direction

_PLOTTED, _DETAILED = 12, 45  # labels in each direction
_WORDS = 12
_SIGNIFICANT = 6.63  # the log-likelihood at which p is 0.01
_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; --faint: #8882; --dim: light-dark(#555, #aaa) }
* { print-color-adjust: exact }
body { font: 15px/1.45 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #8886 }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem }
p { margin: .4rem 0 }
small { font-size: .87em; font-weight: normal; color: var(--dim) }
.over { --colour: #3d82cc }
.under { --colour: #d9822e }
.plot a, .axis { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 3.8rem 3.8rem;
  gap: 0 .6rem; align-items: center; padding: 2px 0; color: inherit; text-decoration: none }
.plot a:hover { background: var(--faint) }
.axis { align-items: end; overflow-wrap: normal }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.axis .number { white-space: normal }
svg { width: 100%; height: 1.1rem; fill: var(--colour); border-left: 1px solid #888 }
.weak svg { fill-opacity: .3 }
section { border-left: 4px solid var(--colour); padding-left: .8rem; break-inside: avoid }
.word { display: inline-block; background: var(--faint); border-radius: 4px; padding: 0 .4rem; margin: 2px 0 }
.lines { display: grid; grid-template-columns: minmax(0, 1fr) fit-content(30%) minmax(0, 1fr) 12rem }
.line { display: contents }
.left, .right, .source { display: flex; overflow: hidden; white-space: pre }
.left, .source { justify-content: end }
.source { margin-inline-start: 1rem; align-items: center }
mark { background: none; color: inherit; font-weight: 700; text-align: center; margin: 0 .3rem }
@media (max-width: 44rem) {
  body { padding: 0 .6rem; font-size: 14px }
  .plot a, .axis { grid-template-columns: minmax(0, 1fr) 4.2rem 2.8rem }
  .plot a > :first-child { grid-column: 1 / -1 }
  .axis > :first-child { display: none }
  .lines, .line { display: block }
  .line { padding: .3rem 0; border-top: 1px solid var(--faint) }
  .left, .right, .source { display: inline; white-space: normal; margin: 0 }
  mark { margin: 0; background: color-mix(in srgb, var(--colour) 25%, transparent) }
}
</style>"""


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
        details.append(f"<h2>{title}</h2>")
        details += [
            f'<section id="label-{row.Index}" class="{style}"><h3>{_label(row)}</h3>'
            f"{_counts(row, target, reference)}{_examples(examples[row.label], language)}</section>"
            for row in own.itertuples()
        ]
    parts = [
        '<!doctype html>\n<html lang="en">',
        _HEAD,
        f"<title>Keyness of {escape(table)}</title>\n<h1>Keyness of {escape(table)}</h1>",
        *map(_size, (target, reference)),
        *(plots or ["<p>No word of either side has a label in this table.</p>"]),
        _EXPLANATION,
        f"<p>Below are {len(rows):,} of the {len(figures):,} labels that occur. A label's commonest words "
        "and its lines come from the side that uses it more.</p>",
        *details,
        "</html>\n",
    ]
    return "\n".join(parts)


_AXIS = (
    '<div class="axis"><span></span><span></span><small class="number">Log-likelihood</small>'
    '<small class="number">Log ratio</small></div>'
)
_EXPLANATION = f"""<h2>How to read this page</h2>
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
    direction = _direction("".join(left + text + right for _, left, text, right in examples.lines))
    attributes = f'lang="{escape(language)}" dir="{direction}"'
    return f'<div {attributes}><p>{words}</p><div class="lines">{lines}</div></div>'
