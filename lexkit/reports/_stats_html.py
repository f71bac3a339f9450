"""Statistics as a page. Its bars are CSS, so the browser's fonts show labels in any script."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from lexkit.dataset._coverage import percent, warnings
from lexkit.language import Language
from lexkit.reports._html import Section, direction, document, element, explanation, terms_section
from lexkit.reports._stats import SCOPES
from lexkit.reports._stats_text import (
    Figures,
    accuracy_figures,
    band_figures,
    commonest,
    coverage_groups,
    gaps,
    level_figures,
    mentions_the_paper,
    query_figures,
    summary,
    threshold_figures,
    unit_of,
)
from lexkit.reports._terms import OF_TABLES
from lexkit.store._manifest import Json

_COLUMNS = 5  # tables side by side, which is what a phone or a sheet of paper holds
_STYLE = """
:root { --line: #4b8fd6; --bar: #4b8fd680 }
tr, figure, .plots > div { break-inside: avoid }
table { border-spacing: 6px 2px; margin: 0 -6px; font-variant-numeric: tabular-nums }
th { font-weight: normal; text-align: left; overflow-wrap: anywhere }
td { text-align: right; white-space: nowrap }
thead th { font-weight: 600; vertical-align: bottom; overflow-wrap: break-word }
thead th:not(:first-child) { text-align: right }
.figures thead th:not(:first-child) { max-width: 8rem; padding-left: .8rem }
.figures tbody th { min-width: 6.5rem }
.figures td { padding-left: .8rem }
.coverage { width: 100%; table-layout: fixed; margin-top: 1rem }
.coverage thead th:first-child { width: 20% }
.coverage thead th:nth-child(2) { width: 11% }
.bar { padding: 0 .4rem;
  background-image: linear-gradient(to right, var(--bar) var(--share), var(--faint) var(--share)) }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); gap: 0 3rem }
.counts { width: 100% }
.counts th { text-align: right }
.counts .bar { width: 45%; background-size: 100% 1.5em; background-position: center;
  background-repeat: no-repeat }
figure { margin: 0 }
svg { width: 24rem; max-width: 100%; font-size: 12px; fill: currentColor }
svg .grid { fill: none; stroke: #8884 }
svg polyline { fill: none; stroke: var(--line); stroke-width: 2 }
svg .ring { fill: none; stroke: currentColor; stroke-width: 1.5 }
.note { border-left: 4px solid #d9922e; background: var(--faint); padding: .4rem .8rem }
@media print { body { font-size: 12px } }
@media screen and (max-width: 50rem) { table { font-size: 12px } }
/* A phone has no room for a row of figures beside its name, so the name takes a line of its own. */
@media screen and (max-width: 44rem) {
  table { font-size: 13px }
  .coverage, .figures, :is(.coverage, .figures) > * { display: block; margin-inline: 0 }
  .coverage tr { display: grid; gap: 0 4px; margin-top: .3rem;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr)) }
  .coverage tr > :nth-child(-n + 2) { grid-area: 1 / 1 / 2 / -1 }
  .coverage tr > :first-child { justify-self: start; max-width: 55% }
  .coverage tr > :nth-child(2) { justify-self: end; color: var(--dim) }
  .coverage td:nth-child(2)::after { content: " " attr(data-unit) }
  .coverage thead th:first-child { width: auto }
  .coverage thead th:nth-child(2) { display: none }
  .coverage thead th:nth-child(n + 3) { font-weight: normal; writing-mode: vertical-rl; max-height: 8rem;
    place-self: end center }
  .coverage .bar { padding: 1px 0; text-align: center }
  .figures thead, .figures td:empty { display: none }
  .figures tr { display: block; padding: .3rem 0; border-top: 1px solid #8884 }
  .figures tbody th { display: block; font-weight: 600 }
  .figures td { display: flex; justify-content: space-between; gap: 1rem; padding: 0 }
  .figures td::before { content: attr(data-column); text-align: left; white-space: normal; color: var(--dim) }
}
"""

_TERMS = ["Dataset", "Label table", "Coverage", "Content word", "Zipf frequency"]
_TERMS += ["Benchmark word", "Reverse dictionary"]
_TERMS_OF_BREAKDOWNS = {"Part of speech": ["Part of speech"], "Split": ["Split", "Query"]}
_TERMS_OF_PREDICTIONS = ["Predicted label", "Precision and recall", "Sense"]

_WIDTH, _HEIGHT = 250, 180  # of the plot of precision against coverage
_TICKS = (0, 0.25, 0.5, 0.75, 1)
# The two points may coincide, so they differ in shape and the caption names them.
_MARKS = {0.5: ('class="ring" r="6.5"', "ring"), 0.8: ('r="3.5"', "dot")}


def page(report: Json) -> str:
    code = report["language"]
    opening = [
        f"<p>This dataset has {report['words']:,} words, of which {report['benchmark_words']:,} are "
        "benchmark words. The report shows how many of them each table covers, and what it holds. "
        'The <a href="#terms">terms</a> are explained at the end.</p>',
        *(f'<p class="note">{escape(warning)}</p>' for warning in warnings(report)),
    ]
    if mentions_the_paper(report):
        opening.append(f"<p>{explanation('The paper', code)}</p>")
    sections = [
        Section(scope, f"Coverage of {title.lower()}", _coverage(report, scope))
        for scope, title in SCOPES.items()
    ]
    for name, table in report["tables"].items():
        shown = escape(name)
        sections.append(Section(f"table-{shown}", f"The {shown} table", _details(name, table, code)))
        sections.append(Section(f"predicted-{shown}", f"Predicted {shown}", _predictions(table)))
    queries = _figures(query_figures(report))
    sections.append(
        Section("queries", "Queries", queries and f"<p>{explanation('Query', code)}</p>{queries}")
    )
    sections.append(terms_section(_terms_used(report), code))
    return document(f"Label coverage: {Language.of(code).name}", _STYLE, opening, sections)


def _terms_used(report: Json) -> Iterable[str]:
    yield from _TERMS
    for heading in coverage_groups(report, "all"):
        yield from _TERMS_OF_BREAKDOWNS.get(heading, ())
    for name, table in report["tables"].items():
        yield from OF_TABLES.get(name, ())
        if "predicted" in table:
            yield from _TERMS_OF_PREDICTIONS


def _coverage(report: Json, scope: str) -> str:
    names, parts = list(report["tables"]), []
    for heading, groups in coverage_groups(report, scope).items():
        for start in range(0, len(names), _COLUMNS):
            columns = slice(start, start + _COLUMNS)
            rows = [
                _name(group)
                + _word_count(tables[0]["words"])
                + "".join(_bar(table["share"], percent(table)) for table in tables[columns])
                for group, tables in groups
            ]
            attributes = f'class="coverage" style="--columns:{len(names[columns])}"'
            parts.append(_table(attributes, [heading, "Words", *names[columns]], rows))
    if not parts:
        return ""
    reading = "Each row is a group of words. Each bar shows the share of that group which a table covers."
    return element("p", reading) + "\n".join(parts)


def _word_count(count: int) -> str:
    return f'<td data-unit="word{"s" * (count != 1)}">{count:,}</td>'


def _details(name: str, table: Json, language: str) -> str:
    units = f"{unit_of(table)}s"
    lists = "".join(element("h3", title) + _words(words, language) for title, words in gaps(table).items())
    panels = [
        _counts(f"Words by their number of {units}", units.capitalize(), table["per_word"]["histogram"])
        + lists,
        *(_counts(title, "Label", counts) for title, counts in commonest(table).items()),
    ]
    plots = "".join(f"<div>{panel}</div>" for panel in panels if panel)
    meaning = f"<p>{explanation(OF_TABLES[name][0], language)}</p>" if name in OF_TABLES else ""
    opening = meaning + element("p", summary(table)) + _figures(level_figures(table))
    return f'{opening}<div class="plots">{plots}</div>'


def _words(words: Sequence[str], language: str) -> str:
    """The first word is where the language's reader starts."""
    chips = " ".join(f'<bdi class="word">{escape(word)}</bdi>' for word in words)
    return f'<div lang="{escape(language)}" dir="{direction("".join(words))}">{chips}</div>'


def _predictions(table: Json) -> str:
    if "predicted" not in table:
        return ""
    parts = [
        _figures(accuracy_figures(table)),
        _figures(threshold_figures(table)),
        _precision_plot(table["predicted"]["held_out"]["curve"]),
        _figures(band_figures(table)),
        element("h3", "How these figures are measured"),
        element("p", table["predicted"]["method"]),
    ]
    return "\n".join(parts)


def _figures(figures: Figures) -> str:
    """Each cell carries its column's name, which a phone shows beside it."""
    if not figures.rows:
        return ""
    columns = [f'<td data-column="{escape(column)}">' for column in figures.header[1:]]
    rows = [
        _name(name) + "".join(f"{tag}{escape(cell)}</td>" for tag, cell in zip(columns, cells, strict=True))
        for name, *cells in figures.rows
    ]
    return element("h3", figures.title) + _table('class="figures"', figures.header, rows)


def _counts(title: str, counted: str, counts: Mapping[str, int]) -> str:
    if not counts:
        return ""
    most = max(counts.values())
    rows = [_name(name) + _bar(count / most, f"{count:,}") for name, count in counts.items()]
    return element("h3", title) + _table('class="counts"', [counted, "Words"], rows)


def _table(attributes: str, header: Iterable[str], rows: Iterable[str]) -> str:
    head, body = "".join(map(_name, header)), "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table {attributes}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _name(name: str) -> str:
    """A name may be in any script, and must not turn its neighbours round."""
    return f"<th>{element('bdi', name)}</th>"


def _bar(share: float, text: str) -> str:
    return f'<td class="bar" style="--share:{share:.1%}">{escape(text)}</td>'


def _precision_plot(curve: Sequence[Json]) -> str:
    """Draw a point for each threshold that any held-out prediction reached."""
    points = {
        point["confidence"]: (point["coverage"] * _WIDTH, (1 - point["precision"]) * _HEIGHT)
        for point in curve
        if point["precision"] is not None
    }
    parts = []
    for tick in _TICKS:
        x, y = tick * _WIDTH, (1 - tick) * _HEIGHT
        parts += [
            f'<path class="grid" d="M{x} 0V{_HEIGHT}M0 {y}H{_WIDTH}"/>',
            f'<text x="{x}" y="{_HEIGHT + 22}" text-anchor="middle">{tick:.0%}</text>',
            f'<text x="-9" y="{y + 4}" text-anchor="end">{tick:.0%}</text>',
        ]
    parts += [
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 42}" text-anchor="middle">Words that keep a prediction</text>',
        f'<text transform="translate(-50 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Precision</text>',
        f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())}"/>',
    ]
    caption = "The line shows what happens on held-out words as predictions of low confidence are dropped."
    for threshold, (attributes, shape) in _MARKS.items():
        if threshold in points:
            x, y = points[threshold]
            parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" {attributes}/>')
            caption += f" The {shape} marks a confidence of {threshold} or more."
    title, frame = "Precision against coverage", f"-64 -12 {_WIDTH + 86} {_HEIGHT + 62}"
    plot = f'<svg viewBox="{frame}" role="img" aria-label="{title}">{"".join(parts)}</svg>'
    return f"<figure>{element('h3', title)}{plot}<figcaption>{element('p', caption)}</figcaption></figure>"
