import subprocess
import sys

import pytest

SPEAK = "from lexkit.progress import say, warn; say('Working'); warn('odd')"


@pytest.mark.parametrize(
    ("setup", "out", "err"),
    [
        ("pass", "", "Working\nWarning: odd\n"),
        ("logging.getLogger('lexkit').setLevel('WARNING')", "", "Warning: odd\n"),
        ("logging.disable()", "", ""),
        (
            "logging.basicConfig(stream=sys.stdout, level='INFO')",
            "INFO:lexkit:Working\nWARNING:lexkit:odd\n",
            "",
        ),
    ],
)
def test_a_caller_can_silence_or_redirect_messages(setup, out, err):
    code = f"import logging, sys; {setup}; {SPEAK}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (out, err)
