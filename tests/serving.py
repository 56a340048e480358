"""A file server on the loopback address that fails on request."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


class Mirror(ThreadingHTTPServer):
    """Serves `folder`, and lists the paths `requested`. Each request takes the next of `faults`.

    A fault is None, a status, a status with its Retry-After, or one of the names in `_Handler`.
    """

    def __init__(self, folder: Path):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}/"
        self.requested, self.faults, self.closing = [], iter(()), threading.Event()

    def content(self, name):
        return path.read_bytes() if (path := self.folder / name).is_file() else None


@contextmanager
def serving(server: Mirror) -> Iterator[Mirror]:
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(name := unquote(self.path).removeprefix("/").removeprefix("moved/"))
        content, fault = self.server.content(name), next(self.server.faults, None)
        if content is None:
            fault = 404
        match fault:
            case None:
                self._answer(200, content)
            case int():
                self._answer(fault)
            case (status, seconds):
                self._answer(status, **{"Retry-After": seconds})
            case "redirect":
                self._answer(302, Location=f"/moved{self.path}")
            case "cut" | "stall":
                self._answer(200, content[: len(content) // 2], **{"Content-Length": len(content)})
            case "cut, with no length":
                self._answer(200, content[: len(content) // 2], **{"Content-Length": None})
            case "wrong":
                self._answer(200, b"<html>Sign in</html>")
            case _:
                assert fault in ("hang up", "silence")
        if fault in ("stall", "silence"):
            self.server.closing.wait()

    def _answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
