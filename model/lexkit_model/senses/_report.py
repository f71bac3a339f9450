"""Scores and senses, as people read them."""

from collections.abc import Sequence

from lexkit.cli import print_table
from lexkit.progress import say
from lexkit.store import Json
from lexkit_model.senses._disambiguator import Neighbour, Tag
from lexkit_model.senses._inventory import POS


def print_report(report: Json) -> None:
    rows = []
    for title, methods in report["sets"].items():
        raw = report["raw_text"].get(title)
        for index, (name, ours) in enumerate(methods.items()):
            paper, scores = report["paper"].get(title, {}).get(name, {}), {"all": ours} | ours["pos"]
            f1 = [
                (f"{scores[pos]['f1']:.1f}" if pos in scores else "")
                + (f" ({paper[pos]:.1f})" if pos in paper else "")
                for pos in ("all", *POS)
            ]
            heading = "" if index else f"{title} ({ours['n']:,})"
            rows.append(
                [
                    heading,
                    name + "*" * ours["uses_own_counts"],
                    f"{ours['precision']:.1f}",
                    f"{ours['recall']:.1f}",
                    *f1,
                    f"{raw[name]['f1']:.1f}" if raw else "",
                ]
            )
    print_table(
        ["Set", "Method", "Precision", "Recall", "F1", "Nouns", "Verbs", "Adjectives", "Adverbs", "Raw text"],
        rows,
    )
    print("\nThe last five columns are F1. The paper's figures are in brackets.")
    print("For raw text, lexkit finds the tokens, lemmas and parts of speech.", *report["notes"], sep="\n")
    if "semcor" in report["sets"]:
        print("* This method uses counts drawn from SemCor, so its score there is too high.")


def print_tags(tags: Sequence[Tag]) -> None:
    if not tags:
        say("The text has no content words.")
        return
    rows = [
        [" ".join(tag.text.split()), tag.sense_id or "No sense", tag.lexname or "", tag.gloss or ""]
        for tag in tags
    ]
    # Rich would take minutes over a book.
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for row in rows:
        print("  ".join([*map(str.ljust, row, widths), row[3]]).rstrip())


def print_neighbours(neighbours: Sequence[Neighbour]) -> None:
    rows = [[near.sense_id, f"{near.score:.2f}", near.lexname, near.gloss] for near in neighbours]
    print_table(["Sense", "Cosine", "Lexname", "Gloss"], rows, right=[1])
