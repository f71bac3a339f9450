"""One file over HTTP, with progress and retries."""

import sys
import time
from pathlib import Path

import pooch
import requests

from lexkit._errors import SourceError
from lexkit.progress import say, warn

_PAUSES = (0.5, 1.0)
# Connecting gets little time, so that a closed network is noticed soon. Reading gets more, as GitHub
# makes an archive before it sends it.
_TIMEOUTS = (5, 60)


def download(url: str, path: Path) -> None:
    """Write what `url` holds to `path`, which the caller discards if this raises."""
    get = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 16, timeout=_TIMEOUTS)
    say(f"Downloading {url}")
    for pause in (*_PAUSES, None):
        try:
            get(url, str(path), None)
            return
        except requests.RequestException as error:
            if pause is None or not _may_pass(error):
                raise SourceError(f"{url} could not be downloaded ({_cause(error)})") from error
            warn(f"the download failed ({_cause(error)}); trying again.")
            time.sleep(pause)


def _may_pass(error: requests.RequestException) -> bool:
    if error.response is not None:
        return error.response.status_code == 429 or error.response.status_code >= 500
    return not isinstance(error, requests.ConnectTimeout | requests.exceptions.SSLError)


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"HTTP {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection was cut"
    # Requests wraps the system's short reason in three layers of connection-pool detail.
    root: BaseException = error
    while root.__context__:
        root = root.__context__
    return str(root)
