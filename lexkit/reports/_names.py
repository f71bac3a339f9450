"""A label's name beside its code."""


def named(label: str, name: str | None) -> str:
    """Write a label, and its name if that says more.

    >>> named("Aa", "泛称"), named("LandVehicle|车", "land vehicle"), named("Ab", None)
    ('Aa "泛称"', 'LandVehicle|车', 'Ab')
    """
    spelt_out = map(_letters, [label, *label.split("|")])
    return f'{label} "{name}"' if name and _letters(name) not in spelt_out else label


def _letters(text: str) -> str:
    return text.lower().replace("_", "").replace(" ", "")
