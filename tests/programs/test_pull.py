"""`askwell pull` against a mock of the Hub on the loopback interface."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import ProgramTest

COMMIT = "c" * 40
WEIGHTS = "model.safetensors"


class Hub(BaseHTTPRequestHandler):
    """Like the real one, it redirects to another server for the weights."""

    def log_message(self, *_):
        pass

    def reply(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        test = self.server.test
        name = self.path.split("/", 5)[-1]
        content = test.files.get(name)
        test.tokens.add((self.server is test.hub, self.headers["Authorization"]))
        if content is None or not self.path.startswith(test.repository):
            return self.reply(404, {})
        headers = {"X-Repo-Commit": test.commit}
        if name == WEIGHTS and self.server is test.hub:
            headers["X-Linked-Etag"] = f'"{hashlib.sha256(content).hexdigest()}"'
            headers["X-Linked-Size"] = len(content)
            headers["Location"] = f"http://127.0.0.1:{test.storage.server_port}{self.path}"
            return self.reply(302, headers)
        headers["ETag"] = (
            '"' + hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() + '"'
        )
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and test.ranges else 0
        headers["Content-Length"] = len(content) - start
        self.reply(206 if start else 200, headers)
        if self.command == "GET":
            test.downloads.append((name, start))
            self.wfile.write(test.damage(name, content[start:]))
        return None

    do_HEAD = do_GET


class Pull(ProgramTest):
    def serve(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
        server.test = self
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def setUp(self):
        super().setUp()
        self.files = {path.name: path.read_bytes() for path in (self.folder / "encoder").iterdir()}
        self.repository, self.commit = "/acme/tiny/resolve/", COMMIT
        self.downloads, self.tokens, self.ranges = [], set(), True
        self.damage = lambda name, content: content
        self.hub, self.storage = self.serve(), self.serve()
        self.environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.hub.server_port}/",
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        self.cache = self.folder / "hf/hub/models--acme--tiny"
        self.blob = self.cache / "blobs" / hashlib.sha256(self.files[WEIGHTS]).hexdigest()

    def pull(self):
        snapshot = Path(self.records("pull", "acme/tiny")[0]["path"])
        self.assertEqual({path.name: path.read_bytes() for path in snapshot.iterdir()}, self.files)
        return snapshot

    def test_it_fills_the_standard_cache_once(self):
        self.assertEqual(self.pull(), self.cache / "snapshots" / COMMIT)
        self.assertEqual((self.pull() / WEIGHTS).resolve(), self.blob)
        self.assertEqual((self.cache / "refs/main").read_text(), COMMIT)
        self.assertEqual(len(self.downloads), len(self.files))

    def test_commands_download_what_they_need_and_then_stay_offline(self):
        self.records("tokenize", "--model", "acme/tiny", "a")
        self.assertNotIn((WEIGHTS, 0), self.downloads)
        expected = self.records("embed", "--model", "encoder", "a")
        self.assertEqual(self.records("embed", "--model", "acme/tiny", "a"), expected)
        self.tokens.clear()
        self.assertEqual(self.records("embed", "--model", "acme/tiny", "a"), expected)
        self.assertEqual(self.tokens, set())

    def test_an_adapter_is_downloaded_once_and_laid_over_its_base(self):
        base = {"peft_type": "LORA", "r": 1, "lora_alpha": 1, "base_model_name_or_path": "encoder"}
        self.files = {
            "adapter_config.json": json.dumps(base).encode(),
            "adapter_model.safetensors": (2).to_bytes(8, "little") + b"{}",
        }
        expected = self.records("embed", "--model", "encoder", "a")
        for _ in range(2):
            self.tokens.clear()
            self.assertEqual(self.records("embed", "--model", "acme/tiny", "a"), expected)
        self.assertEqual(self.tokens, set())

    def test_only_pull_moves_a_cached_model_to_a_newer_commit(self):
        self.pull()
        shutil.rmtree(self.cache / ".no_exist")
        self.commit = "d" * 40
        self.records("tokenize", "--model", "acme/tiny", "a")
        self.assertEqual((self.cache / "refs/main").read_text(), COMMIT)
        self.assertEqual(self.pull().name, self.commit)

    def test_a_leading_tilde_is_the_home_folder(self):
        self.environment |= {"HOME": str(self.folder), "HF_HOME": "~/hf"}
        self.assertEqual(self.pull(), self.cache / "snapshots" / COMMIT)

    def test_a_broken_connection_resumes(self):
        self.damage = lambda name, content: content[:80_000]
        self.pull()
        self.assertIn((WEIGHTS, 160_000), self.downloads)

    def test_a_later_run_resumes_even_if_ranges_are_ignored(self):
        for self.ranges in (True, False):
            self.blob.parent.mkdir(parents=True, exist_ok=True)
            self.blob.unlink(missing_ok=True)
            Path(f"{self.blob}.incomplete").write_bytes(self.files[WEIGHTS][:1000])
            self.pull()
        self.assertEqual([start for name, start in self.downloads if name == WEIGHTS], [1000, 0])

    def test_damage_is_never_kept(self):
        self.damage = lambda name, content: content[::-1] if name == WEIGHTS else content
        self.fails("pull", "acme/tiny", saying="does not have the hash")
        self.assertFalse(self.blob.exists())
        self.damage = lambda name, content: content
        Path(f"{self.blob}.incomplete").write_bytes(b"rubbish")
        self.pull()
        self.blob.write_bytes(b"rubbish")
        self.pull()

    def test_a_default_model_must_have_its_pinned_content(self):
        self.repository = "/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243"
        self.fails("embed", "a", saying="does not have the hash")

    def test_the_token_goes_to_the_hub_alone(self):
        self.environment["HF_TOKEN"] = "secret"
        self.pull()
        self.assertEqual(self.tokens, {(True, "Bearer secret"), (False, None)})

    def test_what_cannot_be_used_is_refused_before_its_weights(self):
        self.fails("pull", "acme/absent", saying="HTTP 404")
        self.fails("pull", "../up", saying="not the name")
        weights = self.files.pop(WEIGHTS)
        self.fails("pull", "acme/tiny", saying="pickled and sharded")
        shutil.rmtree(self.cache)
        self.files[WEIGHTS] = weights
        self.files["config.json"] = b'{"model_type": "gpt2"}'
        self.fails("pull", "acme/tiny", saying="gpt2")
        self.assertNotIn((WEIGHTS, 0), self.downloads)
