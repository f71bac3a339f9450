"""Usage labels, such as "UK", "archaic" and "of a horse", as dictionaries list them in brackets."""

import re

# A comma or a semicolon, unless it is inside brackets or a quotation.
_BREAK = re.compile(r"[,;] (?![^()“”]{0,200}[)”])")
_LINK = r"(?:and/or|and|or|but|nor|&)"
_QUALIFIER = (
    r"(?:also|chiefly|especially|except|frequently|including|mainly|mildly|mostly|now|often|originally"
    r"|outside|particularly|possibly|primarily|somewhat|sometimes|typically|usually|very)"
)
# "with and" and "with of" are whole labels, which name the word that follows the headword.
_UNFINISHED = re.compile(
    rf"(?i)(?<!with )(?<!by )\b{_LINK}$|(?:^| )(?:&|{_QUALIFIER})$|^(?:{_QUALIFIER} )*(?:of|in)$"
    r"|^(?!with |by )\w+ in$"
)
_EMPTY = re.compile(rf"(?i)(?:(?:{_LINK}|{_QUALIFIER}|of|in|hence|more)(?: |$))+")
_GOES_ON = re.compile(rf"(?i){_LINK}(?: |$)|etc\b|&c\b")
_STARTS_LIST = re.compile(rf"(?i)(?:{_QUALIFIER} )*(?:said |used )?(?:of|with|(?:followed|preceded) by) ")
_MAX_LENGTH = 1000  # characters; the time that joining takes grows with their square


def split_usage(text: str) -> list[str]:
    """Return the labels in one pair of brackets. Not every comma there ends a label.

    >>> split_usage("UK, uncommon or, dated, chiefly, slang")
    ['UK', 'uncommon or dated', 'chiefly slang']
    >>> split_usage("rare, of a wall, roof, etc., with of, usually")
    ['rare', 'of a wall, roof, etc.', 'with of']
    """
    labels: list[str] = []
    for part in filter(None, map(str.strip, _BREAK.split(text[:_MAX_LENGTH]))):
        if labels and _UNFINISHED.search(labels[-1]) and not part.startswith("now "):
            labels[-1] += f" {part}"
        elif labels and labels[-1].count('"') % 2:
            labels[-1] += f", {part}"
        elif labels and (_GOES_ON.match(part) or _ends_list(part, labels)):
            start = _list_start(labels)
            comma = " " if start == len(labels) - 1 and re.match(_LINK, part) else ", "
            labels[start:] = [", ".join(labels[start:]) + comma + part]
        else:
            labels.append(part)
    # A qualifier that stands alone leads into the definition, as in "(especially) a dog".
    return [label.replace("; ", ", ") for label in labels if not _EMPTY.fullmatch(label)]


def _ends_list(part: str, labels: list[str]) -> bool:
    return (
        part.endswith((" etc", " etc."))
        and not _STARTS_LIST.match(part)
        and any(map(_STARTS_LIST.match, labels))
    )


def _list_start(labels: list[str]) -> int:
    """Return the place of the last label such as "of a wall", or else of the last label."""
    starts = [place for place, label in enumerate(labels) if _STARTS_LIST.match(label)]
    return starts[-1] if starts else len(labels) - 1
