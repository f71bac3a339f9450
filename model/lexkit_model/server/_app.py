"""The web application, the names that it answers to, and serving it."""

import re
import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from os import PathLike
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.datastructures import Headers
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp, Receive, Scope, Send

from lexkit import InputError, __version__
from lexkit.progress import say, stage
from lexkit.store._places import StrPath
from lexkit_model.reverse import ReverseDictionary
from lexkit_model.server._examples import with_examples
from lexkit_model.server._queue import BUSY, Busy, Queue
from lexkit_model.server._routes import routes

_STATIC = Path(__file__).with_name("static")
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"}


def create_app(
    runs: StrPath | Sequence[StrPath],
    *,
    queue: int = 64,
    origins: Sequence[str] = (),
    hosts: Sequence[str] = (),
    device: str = "auto",
    rerank: bool = True,
    dictionary: StrPath | None = None,
    **reading: Any,
) -> FastAPI:
    """Load runs, and return the ASGI application. When `queue` lookups are waiting, the next gets 503.

    Pages from the sites `origins` may call it. On loopback, or if `hosts` are given, it answers only to
    those names, to `localhost` and to addresses. In either list, "*" stands for any. Without `rerank`, no
    lookup has a second stage.

    With a `dictionary`, only that file's terms are searched. `reading` has the options for reading it.
    """
    paths = [Path(run) for run in ([runs] if isinstance(runs, str | PathLike) else runs)]
    names = [path.absolute().name for path in paths]
    if not names or len(set(names)) < len(names):
        raise InputError(
            "Give at least one run, and no two with one name: a run is known by its folder's name."
        )
    if queue < 1:
        raise InputError(f"The queue must hold at least 1 lookup, not {queue}.")
    sites, loaded = list(map(_site, _listed(origins))), {}
    for name, path in zip(names, paths, strict=True):
        with stage(f"Loading {path}"):
            loaded[name] = ReverseDictionary(path, device=device, dictionary=dictionary, **reading)
            # Or the first visitor would wait for what loads late.
            loaded[name].lookup("a wordd", pattern="*", rerank=rerank)
    app: FastAPI = FastAPIOffline(
        title="lexkit",
        summary="Describe a word, and get the word.",
        version=__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
    )
    router, examples = routes(loaded, Queue(queue), rerank)
    app.include_router(router)
    app.openapi = lambda: with_examples(FastAPI.openapi(app), examples)  # type: ignore[method-assign]
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_api_route(
        "/", lambda: FileResponse(_STATIC / "index.html", headers=_POLICY), include_in_schema=False
    )
    for kind in (InputError, RequestValidationError, Busy):
        app.add_exception_handler(kind, _refusal)
    if sites:
        app.add_middleware(CORSMiddleware, allow_origins=sites, expose_headers=["Retry-After"])
    app.add_middleware(HostCheck, hosts=_listed(hosts))
    return app


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _site(origin: str) -> str:
    """Write an origin as browsers send it."""
    if not (found := re.fullmatch(r"(\*|null|[a-z-]+://[^/\s]+)/?", origin.lower())):
        raise InputError(
            f"{origin!r} is not an origin. Give one such as http://localhost:3000, with no path."
        )
    return found[1]


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, Busy):
        return JSONResponse({"detail": BUSY}, 503, {"Retry-After": "1"})
    if not isinstance(error, RequestValidationError):
        return JSONResponse({"detail": str(error)}, 400)
    first = error.errors()[0]
    name = str(first["loc"][-1])[:100]
    detail = f"{name}: {first['msg']}."
    if first["type"] == "extra_forbidden":
        detail = f"The parameter {name} is not supported; /docs lists those that are."
    return JSONResponse({"detail": detail}, 400)


def serve(
    runs: StrPath | Sequence[StrPath],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    queue: int = 64,
    origins: Sequence[str] = (),
    hosts: Sequence[str] = (),
    device: str = "auto",
    rerank: bool = True,
    dictionary: StrPath | None = None,
    **reading: Any,
) -> None:
    """Serve runs until the process is stopped. With the `port` 0, any free one is taken.

    The other options are those of `create_app`.
    """
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"{host}:{port} cannot be used ({error}). Choose another --port or --host."
        ) from None
    with listener:
        address, port = listener.getsockname()[:2]
        # A server that is open to the network may go by any name, unless some are given.
        names = [host, *_listed(hosts)] if hosts or is_loopback(address) else ["*"]
        app = create_app(
            runs,
            queue=queue,
            origins=origins,
            hosts=names,
            device=device,
            rerank=rerank,
            dictionary=dictionary,
            **reading,
        )
        say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl-C stops it)")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


class HostCheck:
    """A request must ask for an address, for `localhost` or for one of `hosts`.

    Otherwise a web page could read the dictionary, by pointing a name of its own at the server's address.
    With no `hosts`, the server's name on the network is unknown, so only requests on loopback are checked.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app, self._names = app, set(map(_name, hosts))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_checked = scope["type"] == "http" and "*" not in self._names
        if is_checked and (self._names or is_loopback((scope.get("server") or [""])[0])):
            name = _name(Headers(scope=scope).get("host", "localhost"))
            if name not in {"localhost", *self._names} and _address(name) is None:
                detail = "This server does not answer to that name. Use its address, or give it --allow-host."
                return await JSONResponse({"detail": detail}, 400)(scope, receive, send)
        return await self._app(scope, receive, send)


def is_loopback(text: str) -> bool:
    address = _address(text)
    return address is not None and (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _name(host: str) -> str:
    """
    >>> _name("[::1]:8000"), _name("Words.Example:80")
    ('::1', 'words.example')
    """
    return re.sub(r":\d+$", "", host).strip("[]").lower()


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(text)
    except ValueError:
        return None
