"""What the HTML reports share. Each is one page that needs no other file, and has no script."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from lexkit.reports._terms import TERMS

_STYLE = """
:root { color-scheme: light dark; --faint: #8882; --dim: light-dark(#555, #aaa) }
* { print-color-adjust: exact }
body { font: 15px/1.45 system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
  max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7em; line-height: 1.2 }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #8886 }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem }
h2, h3 { break-after: avoid }
p { margin: .5rem 0; max-width: 48rem }
small { font-size: .87em; font-weight: normal; color: var(--dim) }
nav h2 { font-size: 1rem; margin: 1.4rem 0 .2rem; border: none }
nav ol { columns: 17rem; margin: 0 }
nav li { padding: .15rem 0; break-inside: avoid }
dl { columns: 19rem; column-gap: 2rem }
dl div { break-inside: avoid; padding-bottom: .7rem }
dt { font-weight: 600 }
dd { margin: 0 }
code { display: inline-block; padding: 0 .2em; border-radius: 3px; background: var(--faint);
  line-height: 1.25 }
.word { display: inline-block; box-sizing: border-box; max-width: 100%; margin: 2px 0; padding: 0 .4rem;
  background: var(--faint); border-radius: 4px }
@media screen and (max-width: 44rem) { body { padding: 0 .6rem; font-size: 14px } }
"""


class Section(NamedTuple):
    """A part of a page that its contents list. `title` and `body` are HTML."""

    anchor: str
    title: str
    body: str


def document(title: str, style: str, opening: Iterable[str], sections: Sequence[Section]) -> str:
    """Return a page with its opening, its contents, and then the sections that have a body."""
    sections = [section for section in sections if section.body]
    links = "".join(f'<li><a href="#{anchor}">{heading}</a></li>' for anchor, heading, _ in sections)
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        f"<style>{_STYLE}{style}</style>",
        element("title", title),
        element("h1", title),
        *opening,
        f"<nav><h2>Contents</h2><ol>{links}</ol></nav>",
        *(f'<h2 id="{anchor}">{heading}</h2>\n{body}' for anchor, heading, body in sections),
        "</html>\n",
    ]
    return "\n".join(parts)


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def direction(text: str) -> str:
    kinds = list(map(unicodedata.bidirectional, text))
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def explanation(term: str, language: str) -> str:
    """Return a term's definition, and its example from the data of a language if it has one."""
    text = TERMS[term].definition + " " + TERMS[term].examples.get(language, "")
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(text.strip()))


def terms_section(terms: Iterable[str], language: str) -> Section:
    items = "".join(
        f"<div>{element('dt', term)}<dd>{explanation(term, language)}</dd></div>"
        for term in sorted(set(terms), key=str.lower)
    )
    return Section("terms", "Terms", items and f"<dl>{items}</dl>")
