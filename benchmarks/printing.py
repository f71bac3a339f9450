"""How the benchmarks print their figures, so that `results.py` can put them into the manual."""


def print_table(header, rows):
    """Print a Markdown table, and an empty line."""
    lines = [header, ["---"] * len(header), *rows]
    print(*(f"| {' | '.join(map(str, cells))} |" for cells in lines), sep="\n", end="\n\n", flush=True)


def share(value, digits=3):
    """Write 0.5 as .500, as the papers do."""
    return f"{value:.{digits}f}".removeprefix("0")
