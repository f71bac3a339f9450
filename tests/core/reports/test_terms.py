"""The manual's page of terms says what the reports say."""

import re
from pathlib import Path

import pytest

from lexkit.reports._terms import OF_TABLES, TERMS

PAGE = (Path(__file__).parents[3] / "docs" / "terms.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", PAGE, re.MULTILINE))


def test_the_page_has_the_packages_terms_in_alphabetical_order():
    assert list(SECTIONS) == sorted(TERMS, key=str.lower)


@pytest.mark.parametrize("name", TERMS)
def test_a_section_opens_with_the_packages_definition_and_examples(name):
    expected = " ".join([TERMS[name].definition, *TERMS[name].examples.values()])
    assert " ".join(SECTIONS[name].split())[: len(expected)] == expected


def test_the_terms_of_every_table_are_defined():
    assert {term for terms in OF_TABLES.values() for term in terms} <= set(TERMS)
