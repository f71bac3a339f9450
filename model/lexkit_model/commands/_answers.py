"""A lookup's answers, as people and programs read them."""

from dataclasses import asdict

from lexkit.cli import print_json, print_table
from lexkit.progress import say
from lexkit_model.reverse import Answer


def print_answers(answers: list[Answer], *, explain: bool, as_json: bool) -> None:
    if as_json:
        print_json(
            [
                {key: value for key, value in asdict(answer).items() if explain or key != "reasons"}
                for answer in answers
            ]
        )
        return
    rows = []
    for answer in answers:
        rows.append([answer.word, f"{answer.score:.1f}", answer.pos or "", answer.definition or ""])
        for reason in sorted(answer.reasons, key=lambda reason: -reason.score) if explain else ():
            rows.append([f"  {reason.part}", f"{reason.score:+.1f}", "", " ".join(reason.labels)])
    if rows:
        print_table(["Word", "Score", "POS", "Definition"], rows, right=[1])
    else:
        say("No word passes the filters.")
