"""The routes, and the server that runs them."""

import asyncio
import contextlib
import json
import socket
from collections.abc import Callable, Iterator
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from oddsmith.errors import InputError, unknown
from oddsmith.render.chart import javascript
from oddsmith.web import forms
from oddsmith.web.guard import Guard, response_of
from oddsmith.web.questions import QUESTIONS, refusal
from oddsmith.web.workers import Allowance, Workers

LARGEST_REQUEST = 2 << 20
_SENDING_SECONDS = 30
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def _assets() -> dict[str, bytes]:
    """Everything that can be fetched, read once. A request only ever picks from this."""
    assets = {one.name: one.read_bytes() for one in (files("oddsmith.web") / "static").iterdir() if one.is_file()}
    description = json.dumps(forms.description() | {"largest_request": LARGEST_REQUEST})
    return assets | {"vega.js": javascript().encode(), "tabs.js": f"export default {description};".encode()}


async def _body_of(request: Request) -> bytes | None:
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > LARGEST_REQUEST:
            return None
    return bytes(body)


def application(workers: Workers, host: str) -> ASGIApp:
    assets = _assets()

    async def asset(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in assets:
            return response_of(refusal(404, "There is no such file."))
        return Response(assets[name], media_type=_MEDIA_TYPES.get(name.rpartition(".")[2]))

    async def question(request: Request) -> Response:
        if (name := request.path_params["name"]) not in QUESTIONS:
            return response_of(refusal(404, str(unknown("question", name, QUESTIONS))))
        # Another site's form cannot send this type without the browser asking first.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return response_of(refusal(415, "Send the fields as application/json."))
        try:
            body = await asyncio.wait_for(_body_of(request), _SENDING_SECONDS)
        except (ClientDisconnect, TimeoutError):
            return response_of(refusal(408, "The request did not arrive whole."))
        if body is None:
            return response_of(
                refusal(413, f"The page takes up to {LARGEST_REQUEST >> 20} MB; the command line, more.")
            )
        return response_of(await workers.ask(name, body, request.is_disconnected))

    routes = [Route("/", asset), Route("/static/{name}", asset), Route("/api/{name}", question, methods=["POST"])]
    return Guard(Starlette(routes=routes), host)


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C keeps its default action and ends the server at once; the workers follow their parent."""
        yield


def _listening(host: str, port: int) -> socket.socket:
    if not 0 <= port < 1 << 16:
        raise InputError(f"a port runs from 0 to 65535, not {port}")
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {reason}. Choose another with --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms behind its headers
    return listener


def serve(host: str, port: int, workers: int, allowance: Allowance, on_ready: Callable[[str], None]) -> None:
    """Run until the process is ended. `on_ready` gets the page's address once the workers are warm."""

    async def run(listener: socket.socket) -> None:
        pool = Workers(workers, allowance)
        try:
            starting = asyncio.create_task(pool.start())
            await asyncio.sleep(0)
            app = await asyncio.to_thread(application, pool, host)
            await starting
            shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
            on_ready(f"http://{shown}:{listener.getsockname()[1]}/")
            config = uvicorn.Config(
                app, log_level="warning", lifespan="off", ws="none", proxy_headers=False, server_header=False
            )
            await _Server(config).serve([listener])
        finally:
            pool.stop()

    with _listening(host, port) as listener:
        asyncio.run(run(listener))
