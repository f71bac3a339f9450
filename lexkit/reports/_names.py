"""A label's name beside its code."""


def named(label: str, name: str | None) -> str:
    """Write a label, and its name if that says more.

    >>> named("Aa", "泛称"), named("human|人", "human"), named("Ab", None)
    ('Aa "泛称"', 'human|人', 'Ab')
    """
    return f'{label} "{name}"' if name and name not in (label, *label.split("|")) else label
