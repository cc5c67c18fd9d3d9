"""Runs `askwell serve`, and talks to it over one open connection."""

import http.client
import json
import secrets
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from harness import common

ADMIN_KEY = secrets.token_hex(16)


class Client:
    def __init__(self, address: str) -> None:
        self.address = address
        self.connection = http.client.HTTPConnection(address)
        self.last_used = time.monotonic()

    def fetch(self, path: str, body: object = None) -> bytes:
        headers = {"Authorization": f"Bearer {ADMIN_KEY}", "X-Contributor": "benchmark"}
        content = None if body is None else json.dumps(body).encode()
        if time.monotonic() > self.last_used + 4:
            self.connection.close()  # The server drops one that idles for 5 s. This reopens.
        self.connection.request("GET" if body is None else "POST", path, content, headers)
        response = self.connection.getresponse()
        reply = response.read()
        self.last_used = time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {reply!r}")
        return reply

    def call(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(path, body))

    def wait_for(self, path: str, ready: Callable[[Any], object]) -> Any:
        while not ready(reply := self.call(path)):
            time.sleep(0.5)
        return reply


@contextmanager
def serve(folder: Path, threads: int, *options: object) -> Iterator[Client]:
    command = [common.PROGRAM, "serve", "--data", folder, "--port", 0, "--json", "--rate-limit", 0]
    command += ["--admin-key", ADMIN_KEY, "--threads", threads, *options]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        assert process.stdout
        client = Client(urlsplit(json.loads(process.stdout.readline())["url"]).netloc)
        try:
            yield client
        finally:
            client.connection.close()
            process.terminate()


def timed(times: list[float], call: Callable[..., Any], *arguments: object) -> Any:
    """Adds the call's milliseconds to `times`."""
    start = time.perf_counter()
    result = call(*arguments)
    times.append(1000 * (time.perf_counter() - start))
    return result
