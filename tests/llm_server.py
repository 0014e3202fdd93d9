"""A mock of a language model's server on loopback."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple


class Request(NamedTuple):
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def item(self):
        return json.loads(self.body["messages"][1]["content"])


class Response(NamedTuple):
    status: int
    body: object
    headers: tuple = (("Retry-After-Ms", "1"),)


def said(text, logprob=None, finish="stop", **message):
    tokens = [{"token": text, "logprob": logprob, "bytes": None, "top_logprobs": []}]
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish,
        "logprobs": None if logprob is None else {"content": tokens},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 2}
    return Response(200, {"model": "mock-2027", "choices": [choice], "usage": usage})


def error(status, message="No."):
    return Response(status, {"error": {"message": message}})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request({name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        if (response := self.server.reply(request)) is None:
            return
        status, body, headers = said(response) if isinstance(response, str) else response
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (("Content-Type", "application/json"), *headers):
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def mock_model(reply):
    """`reply` turns a `Request` into a text, a `Response`, or None to hang up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.reply, server.requests = reply, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
