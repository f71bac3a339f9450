"""The parts of a word that a list lacks, in a script without spaces."""

from collections.abc import Callable, Iterator

_LONGEST = 4


def longest_matches(word: str, is_known: Callable[[str], object]) -> Iterator[str]:
    """Cut a word, from the left, into the longest known words, or else into characters.

    >>> list(longest_matches("大银行家", {"银行", "行家"}.__contains__))
    ['大', '银行', '家']
    """
    start = 0
    while start < len(word):
        end = min(start + _LONGEST, len(word))
        while end > start + 1 and not is_known(word[start:end]):
            end -= 1
        yield word[start:end]
        start = end
