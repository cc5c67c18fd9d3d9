"""Who may reach the studio, and what it does with requests that it should not serve."""

import json
import random
import socket

from studio_harness import ADMIN_KEY, OPENAPI, StudioTest

ACCESS_KEY = "the-access-key-of-a-test"
SERVE = ("serve", "--data", "data", "--port", 0, "--model", "talking")


def raw_exchange(studio, request):
    """All that the server sends before it hangs up."""
    with socket.create_connection(("127.0.0.1", studio.port), timeout=60) as connection:
        connection.sendall(request)
        received = b""
        try:
            while chunk := connection.recv(65536):
                received += chunk
        except ConnectionResetError:
            pass
        return received


class Safety(StudioTest):
    def test_only_this_machines_own_pages_are_served(self):
        studio = self.serve()
        self.assertTrue(studio.url.startswith("http://127.0.0.1:"))
        for host in ("localhost", f"LOCALHOST:{studio.port}", "127.0.0.2:1", "[::1]:80", "[::1]"):
            studio.get("/api/info", headers={"Host": host, "Origin": f"http://{host}"})
        for host in ("example.com", "localhost.example.com", "127.0.0.1.example.com:80", ""):
            studio.get("/api/info", headers={"Host": host}, key=ADMIN_KEY, status=403)
        for origin in ("http://example.com", "null", "http://127.0.0.1:1", f"{studio.url[:-1]}.x"):
            studio.post("/api/faq", {"question": "q"}, headers={"Origin": origin}, status=403)
        self.assertEqual(studio.get("/api/review", key=ADMIN_KEY)["waiting"], 0)
        response, _ = studio.exchange("GET", "/openapi.json")
        self.assertIn("default-src 'self'", response.getheader("Content-Security-Policy"))

    def test_another_address_needs_an_access_key(self):
        self.fails(*SERVE, "--host", "0.0.0.0", saying="--access-key")
        self.fails(*SERVE, "--access-key", "short", saying="at least 16")
        self.fails(*SERVE, "--access-key", ADMIN_KEY, "--admin-key", ADMIN_KEY, saying="differ")
        self.environment["ASKWELL_ACCESS_KEY"] = ACCESS_KEY
        studio = self.serve()
        team = {"Host": "studio.example.com", "Origin": "https://studio.example.com"}
        studio.get("/api/info", headers=team, status=401)
        self.assertIsNone(studio.get("/api/info", headers=team, key=ACCESS_KEY)["access_key"])
        self.assertEqual(studio.get("/api/info", key=ADMIN_KEY)["access_key"], ACCESS_KEY)

    def test_the_admin_key_is_made_once_and_kept_private(self):
        studio = self.serve(admin_key=None)
        key = (self.folder / "data/admin.key").read_text().strip()
        for path in (self.folder / "data", *(self.folder / "data").glob("*.*")):
            self.assertEqual(path.stat().st_mode & 0o077, 0, path)
        for wrong in (None, key[:-1], key + "0"):
            studio.get("/api/backup", key=wrong, status=403)
        studio.stop()
        self.assertTrue(self.serve(admin_key=None).get("/api/info", key=key)["admin"])
        self.assertNotIn(key, self.log())

    def test_a_folder_and_a_port_serve_one_studio(self):
        port = self.serve().port
        self.fails(*SERVE, saying="another studio is using it")
        self.fails(
            "serve", "--data", "other", "--port", port, saying=f"port {port}: Address already"
        )

    def test_the_rate_limit_spares_health_and_the_admin(self):
        studio = self.serve(rate_limit=2)
        studio.get("/api/info")
        studio.get("/api/backup", key="a guess", status=403)
        response, _ = studio.exchange("GET", "/api/info")
        self.assertEqual(response.status, 429)
        self.assertIn(int(response.getheader("Retry-After")), range(1, 31))
        studio.get("/health")
        studio.get("/api/info", key=ADMIN_KEY)

    def test_a_body_past_the_limit_is_refused_however_it_is_sent(self):
        studio = self.serve()
        fits = json.dumps({"question": "q", "passage": "B12"}).ljust(1 << 20).encode()
        studio.call("POST", "/api/ask", fits)
        studio.call("POST", "/api/ask", iter([fits[:9], fits[9:]]))
        for body in (fits + b" ", iter([fits, fits])):
            self.assertIn(
                "max_body_bytes", studio.call("POST", "/api/ask", body, status=413)["error"]
            )
        studio.call("POST", "/api/ask", "{}", headers={"Content-Encoding": "gzip"}, status=415)
        head = b"POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
        for rest in (b"99999999999\r\n\r\n", b"2000000\r\nExpect: 100-continue\r\n\r\n"):
            self.assertRegex(raw_exchange(studio, head + rest), b"^HTTP/1.1 413 ")

    def test_an_unread_body_is_never_taken_for_a_request(self):
        studio = self.serve()
        inner = b" " * 9000 + b"\r\nGET /api/info HTTP/1.1\r\nHost: localhost\r\n\r\n"
        for start, status in (
            (b"GET /health HTTP/1.1", 400),
            (b"PUT /health HTTP/1.1", 405),
            (b"POST /" + b"a" * 9000 + b" HTTP/1.1", 414),
            (b"POST /api/ask HTTP/1.1\r\nRange: bytes=9-1", 416),
            (b"POST /api/ask HTTP/1.1\r\nContent-Type: multipart/form-data", 415),
        ):
            head = b"%s\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (start, len(inner))
            received = raw_exchange(studio, head + inner)
            self.assertRegex(received, b"^HTTP/1.1 %d " % status)
            self.assertEqual(received.count(b"HTTP/1.1 "), 1)
        studio.get("/health", headers={"Range": "bytes=900-901,5-6"})

    def test_no_request_fails_the_server(self):
        studio = self.serve("--import", self.threads("é B12 cafe"), "--faq-encoder", "topics")
        token = studio.post("/api/predict", {"passage_id": 1, "question": "q"})["token"]
        values = [
            None,
            True,
            -1,
            0,
            1,
            1,
            2,
            3,
            6,
            2**63,
            2**64,
            0.5,
            [],
            [1],
            {},
            {"a": [1]},
            token,
        ]
        values += ["", "é", "\u200b", "\ud800", "%s{}'\"", "B12", "yes", "new", "assign", "expert"]
        chance = random.Random(6)
        operations = [
            (path.replace("{id}", "1"), body["content"]["application/json"]["schema"]["properties"])
            for path, methods in OPENAPI["paths"].items()
            if (body := methods.get("post", {}).get("requestBody"))
        ]
        statuses = set()
        for _ in range(1500):
            path, fields = chance.choice(operations)
            body = {name: chance.choice(values) for name in fields if chance.random() < 0.6}
            headers = {"Authorization": f"Bearer {ADMIN_KEY}", "X-Contributor": chance.choice("ab")}
            response, content = studio.exchange("POST", path, json.dumps(body), headers)
            self.assertLess(response.status, 500, (path, body, content))
            statuses.add(response.status)
        self.assertEqual(statuses, {200, 400, 404, 409})
