"""Removing HTML and what templates leave behind. An empty line stands where a block ended."""

import re

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "blockquote|br|d[dlt]|def|div|h[1-6r]|li|[ou]l|p|section|table|tr"
_UNCLOSED = re.compile(
    rf"(?i)</?(?:{_BLOCKS}|a|b|em|font|i|img|link|meta|span|strong|su[bp]|u|wbr)(?:\s*/?>|\s+[\w-]+=)"
)
_CLOSING = re.compile(r"</([A-Za-z][\w:-]*+)\s*+>")
_OPENING = re.compile(r"<(/?)([A-Za-z][\w:-]*+(?=\s*+/?>|\s[^<>=]{1,40}=))?")
_ENTITY = r"(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});"
_HAS_ENTITY, _BARE_AMPERSAND = re.compile(f"&{_ENTITY}"), re.compile(f"&(?!{_ENTITY})")
_BLOCK = re.compile(rf"(?i)<(?=/?(?:{_BLOCKS})[\s/>])")
# A part of speech that only its type sets apart.
_ITALIC_POS = re.compile(r"(?i)(?:^|(?<=[>\n]))\s?<(\w+)[^<>]{0,80}>(noun|verb|adjective|adverb)</\1>")
_POWER = re.compile(r"(?<=\d)<sup>(-?\d++)</sup>")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HIDDEN = "script, style, title, ref, rt, rp, audio, .example, .examples, .ex, .phonetic, .pron, .ipa"
_MAX_TAGS = 5000  # since deep nesting takes the parser a time that grows with its square

_TEMPLATE = re.compile(r"\{\{\{[^{}]*+\}\}\}|\{\{([^{}]*+)\}\}")
_SHOWN = {"l", "ll", "m", "w", "link", "mention", "n-g", "ngd", "non-gloss", "taxlink", "vern"}
_IN_BRACKETS = {"lb", "lbl", "label", "q", "qual", "qualifier", "gl", "gloss"}
_LINK = re.compile(
    r"""(?x) \[\[ (?:[^\[\]|]*+\|)? ([^\[\]]*+) \]\]
      | \{ (?:sx|dxt|[adi]_link) \| ([^{}|]*+) [^{}]*+ \}  # Merriam-Webster's
      | \[ ([^\[\]]++) \] \( https?:[^()\s]++ \)            # Markdown's, and its bold type
      | (?<![\w*]) \*\* (\w[^*]*+) \*\*
    """
)
_GAP = re.compile(r" ?\( *+\)|(?<=\w) ++(?=[.,;](?: |$))")  # where a template stood
_RESIDUE = re.compile(
    r"'{3,5}|''(?=\w)|(?<=\w)''|\[(?:sound|anki|syn|ant|also):[^\[\]]*+\]|\[citation needed\]|[\u200b-\u200f]"
    r"|(?:(?<=[a-z]{3})|(?<=[.,]))(?:\[[1-9]\d?\])++"  # footnotes
    r"|\{(?:bc|/?(?:it|b|sc|wi))\}"  # Merriam-Webster's
    r"|\[(?:/[a-z]{1,4}|m\d|c [a-z]+|trn)\]|\[([bcipu]|ref|com)\](?=[^\[]*+\[/\1\])"  # Lingvo's
)


def without_html(text: str) -> str:
    """Only what is surely a tag counts as one.

    >>> without_html("<b>H<sub>2</sub>O</b>&nbsp;if a<b and c>d, or R&D <hardware>")
    'H2O\\xa0if a<b and c>d, or R&D <hardware>'
    """
    if "<" not in text and "&" not in text:
        return text
    closed = {name.lower() for name in _CLOSING.findall(text)}
    if not (closed or "<!--" in text or _UNCLOSED.search(text) or _HAS_ENTITY.search(text)):
        return text

    def opening(start: re.Match[str]) -> str:
        is_tag = (start[2] or "").lower() in closed or _UNCLOSED.match(text, start.start())
        is_declaration = text.startswith(("<!--", "<!DOCTYPE"), start.start())
        return start[0] if is_tag or is_declaration else f"&lt;{start[0][1:]}"

    text = _POWER.sub(lambda power: power[1].translate(_RAISED), _BARE_AMPERSAND.sub("&amp;", text))
    text = _ITALIC_POS.sub(r"<br>\2<br>", _OPENING.sub(opening, text))
    page = LexborHTMLParser(_BLOCK.sub("\n\n<", "<".join(text.split("<")[:_MAX_TAGS])))
    for node in reversed(page.css(_HIDDEN)):
        node.decompose()
    return page.text()


def without_templates(text: str) -> str:
    """
    >>> without_templates("{{lb|en|rare}} a [[boat|small boat]] or {{l|en|canoe}}{{rfex|en}}")
    '(rare) a small boat or canoe'
    """
    if not any(sign in text for sign in ("[", "{", "''", "**")):
        return text
    plain = text
    for _ in range(3):  # they may be nested
        plain = _TEMPLATE.sub(lambda template: _shown(template[1] or ""), plain)
    return _RESIDUE.sub("", _LINK.sub(r"\1\2\3\4", plain if plain == text else _GAP.sub("", plain)))


def _shown(template: str) -> str:
    if cloze := re.match(r"c\d+::(.*?)(?:::|$)", template):
        return cloze[1]
    name, *values = map(str.strip, template.split("|"))
    values = [value for value in values if value and "=" not in value]
    values = values[1:] if values[1:] and re.fullmatch("[a-z]{2,3}", values[0]) else values  # a language
    if values and name in _SHOWN:
        return values[0 if name == "taxlink" else -1]
    if values and name in _IN_BRACKETS:
        return f"({', '.join(values)})"
    return f"{name} {values[0]}" if values and name.endswith(" of") else ""
