import logging

import pytest

from lexkit import InputError
from lexkit.progress import say, warn
from lexkit_recipes._background import in_background


def talk(word):
    say(f"Reading {word}")
    print("what a library prints", flush=True)
    warn("two\nlines")
    return len(word)


def refuse():
    warn("about to refuse")
    raise InputError("no such word")


@pytest.mark.parametrize("level", [logging.INFO, logging.WARNING])
def test_messages_reach_the_callers_logging_and_nowhere_else(caplog, capfd, level):
    caplog.set_level(level, "lexkit")
    with in_background(talk, "银河") as length:
        assert length() == 2
    messages = [("lexkit", logging.INFO, "Reading 银河"), ("lexkit", logging.WARNING, "two\nlines")]
    assert caplog.record_tuples == [message for message in messages if message[1] >= level]
    assert capfd.readouterr() == ("", "what a library prints\n")


def test_an_error_comes_after_the_messages_before_it(caplog):
    with in_background(refuse) as outcome, pytest.raises(InputError, match="no such word"):
        outcome()
    assert caplog.messages == ["about to refuse"]
