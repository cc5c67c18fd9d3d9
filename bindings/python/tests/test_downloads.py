"""Models by name, from a mock of the Hub on the loopback interface."""

import hashlib
import json
import os
import re
import shutil
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

from support import ENTRIES, FOLDER, ROOT, askwell

COMMIT = "c" * 40


class Hub(BaseHTTPRequestHandler):
    """Serves the folder NAME as acme/NAME."""

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        parts = re.fullmatch(r"/acme/(\w+)/resolve/\w+/(.+)", self.path)
        file = FOLDER / parts[1] / parts[2] if parts else None
        content = file.read_bytes() if file and file.is_file() else b""
        self.send_response(200 if content else 404)
        if not content and not self.path.endswith(".txt"):  # Those get a mirror's bare 404.
            self.send_header("X-Error-Code", "EntryNotFound" if parts else "RepoNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET


class Downloads(unittest.TestCase):
    def setUp(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
        server.requests = self.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.addCleanup(self.empty_the_cache)
        url = f"http://127.0.0.1:{server.server_port}"
        self.enterContext(
            mock.patch.multiple(
                "huggingface_hub.constants",
                HF_HUB_OFFLINE=False,
                ENDPOINT=url,
                HUGGINGFACE_CO_URL_TEMPLATE=url + "/{repo_id}/resolve/{revision}/{filename}",
            )
        )
        self.enterContext(mock.patch.dict(os.environ, no_proxy="127.0.0.1"))

    def empty_the_cache(self):
        shutil.rmtree(FOLDER / "hf", ignore_errors=True)

    def test_a_model_is_downloaded_once(self):
        oracle = askwell.pipeline(model="acme/keywords", revision="v1", token="hf_test")
        self.assertEqual(oracle("a", "the cafe")["answer"], "cafe")
        self.assertEqual(oracle.reader.model.info.name, f"acme/keywords@{COMMIT}")
        first = "/acme/keywords/resolve/v1/config.json", "Bearer hf_test"
        self.assertIn(first, self.requests)
        self.requests.clear()
        askwell.Model("acme/keywords@v1")
        self.assertEqual(self.requests, [])

    def test_a_file_brings_its_encoder(self):
        askwell.Faq.train(ENTRIES, encoder="acme/topics", classifier="svm").save("hub-faq.akw")
        askwell.Index.build(
            "hub.akw", documents=[askwell.Document("a", "b")], encoder="acme/topics"
        )
        self.empty_the_cache()
        self.assertEqual(askwell.Faq("hub-faq.akw").ask("my teeth").label, "teeth")
        self.empty_the_cache()
        self.assertEqual(askwell.Index("hub.akw").passages, 1)

    def test_an_adapter_brings_its_base(self):
        Path("adapter").mkdir()
        config = {"base_model_name_or_path": "acme/keywords"}
        Path("adapter/adapter_config.json").write_text(json.dumps(config))
        self.assertRaises(askwell.Error, askwell.Model, "acme/adapter")  # It has no weights.
        self.assertTrue(list(FOLDER.glob("hf/hub/*keywords/snapshots/*/model.safetensors")))

    def test_defaults_are_asked_for_at_their_pinned_commits(self):
        pins = (ROOT / "src/model/hub.cpp").read_text()
        for load in (askwell.Reader, askwell.Embedder, lambda: askwell.Faq.train(ENTRIES)):
            self.assertRaisesRegex(askwell.NotFoundError, "download failed", load)
            revision = re.search("/resolve/([0-9a-f]{40})/", self.requests[-1][0])
            self.assertIn(revision[1], pins)

    def test_offline_the_cache_serves_as_it_is(self):
        askwell.Model("acme/keywords")
        shutil.rmtree(FOLDER / "hf/hub/models--acme--keywords/.no_exist")
        with mock.patch("huggingface_hub.constants.HF_HUB_OFFLINE", True):
            self.assertTrue(askwell.Model("acme/keywords").info.has_span_head)
            self.assertRaises(FileNotFoundError, askwell.Model, "acme/topics")
