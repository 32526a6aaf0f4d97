"""Serves a folder on loopback, with the headers that let its pages use threads."""

import argparse
import contextlib
import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class StaticHandler(SimpleHTTPRequestHandler):
    """What any static host does."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a page that is left drops its requests
            super().handle()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


class IsolatingHandler(StaticHandler):
    def end_headers(self) -> None:
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--port", type=int, default=0, help="default: any that is free")
    parser.add_argument("--plain", action="store_true", help="leave out those headers")
    options = parser.parse_args()
    handler = StaticHandler if options.plain else IsolatingHandler
    try:
        server = ThreadingHTTPServer(
            ("127.0.0.1", options.port), functools.partial(handler, directory=options.folder)
        )
    except (OSError, OverflowError) as error:
        raise SystemExit(f"cannot serve on port {options.port}: {error}; try another") from None
    print(f"Serving http://127.0.0.1:{server.server_port}/", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
