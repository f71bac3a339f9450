"""One file over HTTP, with progress and retries, or a wheel from the user's package index."""

import os
import ssl
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
from urllib3 import Retry
from urllib3.exceptions import ConnectTimeoutError, InvalidHeader, ProxyError

from lexkit._errors import SourceError
from lexkit.progress import say, warn
from lexkit.sources._catalogue import is_offline, source

_PAUSES = (1, 2, 4, 8, 16, 32)  # seconds
_TRIES_TO_CONNECT = 3  # until a server has been reached, so that a closed network is noticed soon
_LONGEST_PAUSE = 600
# Reading gets more time than connecting, as GitHub makes an archive before it sends it.
_TIMEOUTS = (5, 60)

# A network that has worked, and then fails, is not absent.
_reached_hosts: set[str] = set()


def download(url: str, path: Path) -> None:
    """Write what `url` holds to `path`, which the caller discards if this raises."""
    get = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=_TIMEOUTS)
    say(f"Downloading {url}")
    _keep_trying(url, lambda: get(url, str(path), None))


def download_wheel(requirement: str, folder: Path) -> Path:
    """Save a package's wheel in `folder`. Pip knows the user's index, and with these options runs no code."""
    say(f"Downloading the package {requirement}")
    options = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--disable-pip-version-check"]
    command = [sys.executable, "-P", "-m", "pip", "download", *options, "--dest", str(folder), requirement]
    uv_index = os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL")
    settings = {"PIP_NO_INPUT": "1"} | ({"PIP_INDEX_URL": uv_index} if uv_index else {}) | os.environ
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=settings)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
        raise SourceError(f"pip could not download {requirement} ({cause})")
    return next(folder.glob("*.whl"))


def has_network() -> bool:
    """Say whether upstream may be asked, and can be reached, whatever it then replies."""
    if is_offline():
        return False
    url = source("wordnet").url
    try:
        _keep_trying(url, lambda: requests.head(url, timeout=_TIMEOUTS))
    except SourceError as error:
        return not error.offline
    return True


def _keep_trying(url: str, request: Callable[[], object]) -> None:
    """Try as `docs/reference/sources.md` says. No library's retries will do.

    urllib3's do not repeat a body that breaks off, and pooch's ignore Retry-After and repeat a 404.
    """
    for tries in count(1):
        try:
            request()
        except requests.RequestException as error:
            if not _is_unreachable(error):
                _reached_hosts.add(urlsplit(url).netloc)
            failure = f"{url} could not be downloaded ({_cause(error)})"
            if not _reached_hosts and tries == _TRIES_TO_CONNECT:
                raise SourceError(failure, offline=True) from error
            if tries > len(_PAUSES) or not _may_pass(error):
                raise SourceError(failure) from error
            if (pause := max(_PAUSES[tries - 1], _retry_after(error))) > _LONGEST_PAUSE:
                raise SourceError(f"{failure}, and the server asks for {pause / 60:.0f} minutes") from error
            warn(f"the download failed ({_cause(error)}); trying again in {pause:.0f} s.")
            time.sleep(pause)
        else:
            _reached_hosts.add(urlsplit(url).netloc)
            return


def _is_unreachable(error: requests.RequestException) -> bool:
    """To urllib3, an unknown name and a refused connection are kinds of timeout."""
    reason = getattr(error.__context__, "reason", None)
    return isinstance(reason, ConnectTimeoutError | ProxyError)


def _may_pass(error: requests.RequestException) -> bool:
    if (reply := error.response) is None:
        return not isinstance(_root(error), ssl.SSLCertVerificationError)
    return reply.status_code in (408, 429) or reply.status_code >= 500 or "Retry-After" in reply.headers


def _retry_after(error: requests.RequestException) -> float:
    """Return the seconds for which the server asks to be left alone."""
    headers = {} if error.response is None else error.response.headers
    try:
        return Retry().parse_retry_after(headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"HTTP {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke off"
    return str(_root(error))


def _root(error: BaseException) -> BaseException:
    """Requests wraps the system's short reason in three layers of connection-pool detail."""
    return _root(error.__context__) if error.__context__ else error
