"""Check with uv's resolver that `make train-eval` and `make serve` need no compiler where the docs say so."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from install import NO_COMPILER, PYTHONS, ROOT, TORCH, share_index

# As docs/install.md and uv name them.
PLATFORMS = {
    "Linux on x86-64": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
    "macOS on Apple silicon": "aarch64-apple-darwin",
    "Windows on x86-64": "x86_64-pc-windows-msvc",
}
OLDEST_MACOS = "14.0"


def resolves(python: str, platform: str) -> bool:
    """The installer's own request, for another machine. If it fails, uv prints why."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", *NO_COMPILER]
    # Resolving for another Python does not take that Python, which uv would otherwise download.
    command += ["--python", sys.executable, "--no-python-downloads"]
    command += ["--python-version", python, "--python-platform", platform]
    command += ["--extra", "serve", str(ROOT / "pyproject.toml"), "-"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    result = subprocess.run(command, input=TORCH, text=True, env=environment, stdout=subprocess.DEVNULL)
    return result.returncode == 0


def main() -> None:
    share_index(sys.executable)
    with ThreadPoolExecutor(len(PLATFORMS) * len(PYTHONS)) as pool:  # Most of the time is spent waiting.
        checks = {
            f"Python {python}, {name}": pool.submit(resolves, python, platform)
            for name, platform in PLATFORMS.items()
            for python in PYTHONS
        }
    if failures := [name for name, check in checks.items() if not check.result()]:
        sys.exit(f"Wheels alone do not install lexkit for: {'; '.join(failures)}")
    print(f"Wheels alone install lexkit for Python {', '.join(PYTHONS)} on {', '.join(PLATFORMS)}.")


if __name__ == "__main__":
    main()
