"""The studio's pages, in headless Chromium against the real server."""

import csv
import io
import json
import unittest
from urllib.parse import quote

from selenium.webdriver.common.keys import Keys

from browser import DESKTOP, PHONE, Browser
from studio_harness import ADMIN_KEY, PARCEL, StudioTest, span

GATE = "Ask Okafor at gate B12, in the cafe."
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
ACCESS_KEY = "an+access/key=of-a-test"
FAQ = """question,answer
I lost my card,Freeze it.
my card was stolen,Freeze it.
I forgot my pin,Call us.
how do I change my pin,Call us.
"""

# The first prediction reaches the server but its reply is lost, and the second is refused.
UNRELIABLE_NETWORK = """
const realFetch = fetch;
window.attempts = [];
window.fetch = async (url, init) => {
  attempts.push({key: init.headers.get("Idempotency-Key"), time: performance.now()});
  if (attempts.length === 2) return new Response("", {status: 429, headers: {"Retry-After": "1"}});
  const response = await realFetch(url, init);
  if (attempts.length === 1) throw new TypeError("Failed to fetch");
  return response;
};
"""


def setUpModule():
    PageTest.browser = Browser()
    unittest.addModuleCleanup(PageTest.browser.quit)


class PageTest(StudioTest):
    browser: Browser

    def setUp(self):
        super().setUp()
        self.expected_statuses = []
        self.browser.resize(DESKTOP)

    def tearDown(self):
        # A later server may get the same port, and with it this storage.
        self.browser.script("localStorage.clear(); sessionStorage.clear()")
        self.browser.driver.get("about:blank")
        self.studio.kill()  # A clean stop would wait for the browser's idle connections.
        expected = [f"status of {status}" for status in self.expected_statuses]
        errors = self.browser.console_errors()
        self.assertEqual([e for e in errors if not any(part in e for part in expected)], [])

    def start(self, *passages, options=(), **settings):
        imports = ("--import", self.threads(*passages)) if passages else ()
        self.studio = self.serve(*imports, *options, **settings)
        return self.browser

    def start_with_faq(self, *passages):
        quick = ("--classifier", "svm", "--vectoriser", "tfidf")
        self.run_program("faq", "train", self.write("faq.csv", FAQ), "--out", "faq.akw", *quick)
        return self.start(*passages, options=("--faq", "faq.akw"))

    def visit(self, page, key=None):
        if key:
            self.browser.driver.get(f"{self.studio.url}#key={quote(key, safe='')}")
        self.browser.driver.get(f"{self.studio.url}#/{page}")
        self.browser.see(page.capitalize(), within="h1")
        self.browser.find(".page > *")

    def reload(self):
        self.browser.driver.refresh()
        self.browser.find(".page > *")

    def visit_challenge(self):
        self.visit("challenge")
        self.browser.click("Start")
        self.browser.until(lambda: not self.browser.texts("dialog"), "the tutorial to close")

    def question_of_the_type(self, rest="is it"):
        return f"{self.browser.find('.question-type').text} {rest}?"

    def ask_the_model(self, rest="is it"):
        self.browser.write("Your question", self.question_of_the_type(rest))
        self.browser.press(Keys.ENTER)
        self.browser.see("Is the model right?")

    def stored_answer(self):
        """The one collected answer, as the server shows it to a second person."""
        task = self.studio.get("/api/verification", person="second")["task"]
        second = {"question_id": task["question_id"], "no_answer": True}
        return self.studio.post("/api/verification", second, person="second")["first"]

    def assert_stored(self, passage, words):
        stored = self.stored_answer()
        self.assertEqual({k: stored[k] for k in ("start", "end")}, span(passage, words))

    def partner(self, path="", **request):
        return self.studio.post(f"/api/dialogues{path}", request, person="partner")["dialogue"]

    def partner_sees(self, state):
        ready = lambda seat: seat["dialogue"]["state"] == state  # noqa: E731
        return self.studio.wait_for("/api/dialogues/current", ready, person="partner")["dialogue"]

    def chat(self, question):
        replies = len(self.browser.texts(".reply"))
        self.browser.write("Your question", question)
        self.browser.press(Keys.ENTER)
        self.browser.until(lambda: len(self.browser.texts(".reply")) > replies, "a reply")
        return self.browser.texts(".reply")[-1]


class Chat(PageTest):
    def test_a_conversation_about_a_passage_outlives_a_reload(self):
        page = self.start(GATE)
        self.visit("chat")
        self.assertEqual(self.chat("a"), "Yes. Okafor")
        self.assertEqual(page.marked("other"), "Okafor")
        self.reload()
        self.assertIn("B12", self.chat("b"))
        self.assertEqual(self.chat("c"), "No. cafe")
        self.assertIn("No answer.", self.chat("d"))
        page.click("New conversation")
        self.assertEqual(self.chat("a"), "Yes. Okafor")

    def test_an_empty_studio_says_what_to_do_and_takes_a_pasted_passage(self):
        page = self.start()
        for name, advice in [
            ("challenge", "--import"),
            ("collection", "--import"),
            ("verification", "Nothing to verify"),
            ("review", "The queue is empty"),
            ("dashboard", "Nothing has been collected yet"),
        ]:
            self.visit(name, key=ADMIN_KEY if name == "review" else None)
            page.see(advice)
        self.visit("chat")
        page.write("Passage", f"📦 {GATE}")
        page.click("Talk about it")
        self.assertEqual(self.chat("a"), "Yes. Okafor")
        self.assertEqual(page.marked("other"), "Okafor")

    def test_an_answer_from_the_faq_names_its_source(self):
        self.start_with_faq()
        self.visit("chat")
        self.assertRegex(self.chat("my card was stolen"), "^Freeze it.From .*faq")


class Challenge(PageTest):
    def test_the_tutorial_and_a_correction_need_only_a_keyboard(self):
        page = self.start(GATE)
        self.expected_statuses = [422]
        self.visit("challenge")
        page.find("dialog[open]")
        page.press(Keys.END, Keys.LEFT, Keys.SHIFT, Keys.LEFT)
        page.see("That’s it", within="dialog")
        page.press(Keys.ENTER)
        page.until(lambda: page.has_focus(page.control("Your question")), "the focus")

        page.press("Is a gate near?", Keys.ENTER)
        page.see("asks for a question with", within="[role=alert]")
        page.press(Keys.CONTROL, "a", Keys.NULL, self.question_of_the_type(), Keys.ENTER)
        page.see("Is the model right?")
        self.assertEqual(page.marked("other"), "Okafor")
        page.press(Keys.RIGHT * 3, Keys.SHIFT, Keys.RIGHT)
        self.assertEqual(page.marked("mine"), "gate B12")
        page.press(Keys.ENTER)
        page.see("You stumped the model.")
        self.assert_stored(GATE, "gate B12")

        page.press(Keys.ENTER)
        page.find(".question-type")
        self.reload()
        self.assertEqual(page.texts("dialog"), [])
        page.press("?")
        page.see("How it works", within="dialog")

    def test_a_selection_after_an_emoji_outlives_a_reload_and_stores_its_bytes(self):
        page = self.start(PARCEL)
        self.visit_challenge()
        page.write("Your question", "half a question")
        self.reload()
        self.assertEqual(page.value("Your question"), "half a question")
        self.ask_the_model()
        page.drag("Friday", "Friday")
        page.click("Yes/no and follow-up")
        page.find("[value=yes]").click()
        self.reload()
        self.assertEqual(page.marked("mine"), "Friday")
        page.click("Save my selection")
        page.see("Saved.")
        stored = self.stored_answer()
        self.assertEqual((stored["start"], stored["end"], stored["affirmation"]), (12, 18, "yes"))

    def test_two_taps_select_chinese_by_character(self):
        passage = "包裹星期五到苏州。"
        page = self.start(passage)
        page.resize(PHONE)
        self.visit_challenge()
        self.ask_the_model()
        for character, selected in [("包", "包"), ("裹", "包裹"), ("五", "五"), ("星", "星期五")]:
            page.tap(character)
            page.until(lambda wanted=selected: page.marked("mine") == wanted, selected)
        page.click("Save my selection")
        page.see("Saved.")
        self.assert_stored(passage, "星期五")

    def test_a_drag_at_the_end_of_100_kilobytes(self):
        passage = "déjà vu " * 10_000 + "\nfrom the north pier\nat 4.20"
        data = self.squad("long.json", (passage, "where?", "pier"))
        page = self.start(options=("--import", data))
        self.visit_challenge()
        self.ask_the_model()
        page.drag("pier", "north")
        self.assertEqual(page.marked("mine"), "north pier")
        page.press(Keys.DOWN)
        self.assertEqual(page.marked("mine"), "4.20")
        page.press("s")
        page.see("Saved.")
        self.assert_stored(passage, "4.20")

    def test_confirming_no_answer_and_another_passage(self):
        page = self.start(GATE, "Wait in the cafe.")
        self.visit_challenge()
        first = page.texts(".passage")
        page.click("Another passage")
        page.until(lambda: page.texts(".passage") != first, "another passage")
        self.ask_the_model()
        page.press("s")
        page.see("Select the answer in the passage first.")
        page.press("r")
        page.see("The model had it right.")
        page.click("Next passage")
        self.ask_the_model()
        page.press("n")
        page.see("You stumped the model.")
        self.assertEqual(self.studio.get("/api/data-set")["unanswered"], 50)

    def test_a_retried_question_waits_as_told_and_counts_once(self):
        page = self.start(GATE)
        self.visit_challenge()
        page.script(UNRELIABLE_NETWORK)
        self.ask_the_model()
        lost, refused, answered = page.script("return attempts")
        self.assertEqual(lost["key"], answered["key"])
        self.assertGreaterEqual(answered["time"] - refused["time"], 1000)
        self.assertEqual(self.studio.get("/api/stats")["responses"], 1)


class Review(PageTest):
    def review(self, *questions):
        self.start_with_faq()
        for question in questions:
            self.studio.post("/api/ask", {"question": question})
        self.visit("review", key=ADMIN_KEY)
        return self.browser

    def entries(self):
        entries = self.studio.get("/api/faq/entries", key=ADMIN_KEY)["entries"]
        return {entry["label"]: entry["answer"] for entry in entries}

    def decide(self, *keys, saying):
        self.browser.press(*keys)
        self.browser.see(saying, within=".feedback")
        self.browser.until(lambda: not self.browser.texts(".working"), "the next group")

    def test_one_key_decides_and_one_undoes(self):
        page = self.review("do otters migrate")
        second = page.texts(".candidate b")[1]
        for key, outcome in [("2", f"Assigned to “{second}”"), ("o", "scope"), ("d", "Dismissed")]:
            self.decide(key, saying=outcome)
            self.assertEqual(self.studio.get("/api/review", key=ADMIN_KEY)["waiting"], 0)
            self.decide("u", saying="Undone")
            self.assertEqual(page.texts("h2"), ["do otters migrate"])

    def test_entries_are_made_found_and_edited_and_typing_fires_no_shortcut(self):
        page = self.review("do otters migrate", "where is zanzibar")
        label = page.texts("h2")[0]
        page.press("n")
        self.decide("undo 1 or 2", Keys.CONTROL, Keys.ENTER, saying="Added")
        self.assertEqual(self.entries()[label], "undo 1 or 2")

        page.press("e")
        page.find("dialog[open]")
        page.press("forgot", Keys.DOWN, Keys.ENTER)
        page.find("dialog textarea")
        self.decide(" Do not wait.", Keys.TAB, Keys.ENTER, saying="Changed")
        self.assertEqual(self.entries()["I forgot my pin"], "Call us. Do not wait.")

        page.press("/")
        page.find("dialog[open]")
        self.decide("undo", Keys.ENTER, saying=f"Assigned to “{label}”")
        page.see("The queue is empty")

    def test_a_wording_that_is_left_out_stays_in_the_queue(self):
        usual = "do the sea otters migrate south in the winter"
        page = self.review(usual, f"{usual} too")
        page.tab_to(f"{usual} too")
        self.decide(Keys.SPACE, "d", saying="Dismissed")
        self.assertEqual(page.texts("h2"), [f"{usual} too"])


class Collection(PageTest):
    def wait_for_a_poll(self):
        clock = self.browser.texts("[role=timer]")
        self.browser.until(lambda: self.browser.texts("[role=timer]") != clock, "a poll")

    def test_the_asker_keeps_a_draft_through_polls_and_a_reload(self):
        page = self.start(GATE)
        self.visit("collection")
        page.tab_to("Join as the asker")
        page.press(Keys.ENTER)
        page.see("Waiting for an expert")
        path = f"/{self.partner(role='expert')['id']}"
        page.see("Background 1")
        page.press("Which ga")
        self.assertNotIn("Okafor", page.texts("body")[0])

        self.partner(f"{path}/answers", turn=0, affirmation="yes", **span(GATE, "Okafor"))
        page.see("Yes. Okafor")
        page.press("te")
        self.reload()
        self.assertEqual(page.value("Your next question"), "Which gate")
        page.tab_to("Your next question")
        page.press(Keys.END, "?", Keys.ENTER)
        page.see("Waiting for the expert")
        self.assertEqual(self.partner_sees("answering")["question"], "Which gate?")
        self.assertEqual(page.value("Your next question"), "")

        self.partner(f"{path}/answers", turn=1, no_answer=True)
        self.partner("/leave")
        page.see("It is now in the data set.")
        page.tab_to("4 out of 5")
        page.press(Keys.ENTER)
        page.see("Another dialogue?")
        self.assertEqual(self.studio.get("/api/data-set")["asker_rating"], 4)

    def test_the_expert_keeps_a_reply_through_polls_and_a_reload(self):
        page = self.start(PARCEL)
        self.partner(role="asker")
        self.visit("collection")
        page.click("Join as either")
        page.drag("Friday", "Friday")
        page.find("[value=no]").click()
        page.find("[value=follow_up]").click()
        page.click("Your answer")
        page.press(Keys.END, ", not s")
        self.wait_for_a_poll()
        page.press("ooner")
        self.reload()
        self.assertEqual(page.marked("mine"), "Friday")
        page.click("Send the answer")
        dialogue = self.partner_sees("asking")
        self.assertEqual(
            dialogue["turns"][0],
            {"question": "Title 1?", "answer": "Friday, not sooner", "start": 12, "end": 18}
            | {"affirmation": "no", "continuation": "follow_up"},
        )

        self.partner(f"/{dialogue['id']}/questions", turn=1, question="By air?")
        page.see("By air?")
        self.assertEqual((page.marked("mine"), page.value("Your answer")), ("", ""))
        page.press("n")
        page.see("Turn 3 of 8 · 1 of 3 unanswered")
        page.click("Leave the dialogue")
        page.click("Leave")
        page.see("The dialogue has ended")
        self.assertEqual(self.partner_sees("ended")["ending"], "left")


class Verification(PageTest):
    def test_the_first_answer_shows_only_after_the_second(self):
        page = self.start(GATE)
        self.studio.correct(1, "Where?", "first", affirmation="no", **span(GATE, "gate B12"))
        self.visit("verification")
        self.assertEqual((page.texts("h2")[0], page.texts("mark")), ("Where?", []))
        page.tab_to("Not set")
        page.press(Keys.RIGHT)
        page.drag("B12", "B12")
        page.press("s")
        page.see("You partly agree: 67 F1. On yes or no, you differ.")
        self.assertEqual((page.marked("other"), page.marked("mine")), ("gate B12", "B12"))
        page.press(Keys.ENTER)
        page.see("Nothing to verify")


class Dashboard(PageTest):
    def test_the_admin_takes_a_snapshot_trains_and_rolls_back(self):
        passage = "soil red cat soil"
        dev = self.squad("dev.json", ("blue dog soil", "what colour ?", "blue"))
        # At this rate dev cannot get worse, so the new version is kept.
        options = ("--dev", dev, "--learning-rate", "1e-9", "--epochs", 1)
        page = self.start(passage, options=options, model="toy")
        self.studio.wait_for("/api/snapshots", lambda reply: reply["snapshots"])
        self.studio.correct(1, "what colour ?", **span(passage, "red"))
        self.visit("dashboard", key=ADMIN_KEY)
        self.assertEqual(page.texts(".tiles dd"), ["1", "1", "0", "0"])
        page.click("Take a snapshot")
        page.see("Corrections: 1,", within=".plot circle")
        page.see("what: ", within=".plot circle")

        first = self.studio.get("/api/learning")["current"]
        page.click("Train now")
        page.see(f"Version {first + 1} is answering.")
        page.click("Roll back")
        page.see(f"Version {first} is answering.")
        self.assertEqual(self.studio.get("/api/learning")["current"], first)

    def test_exports_and_the_backup_are_saved_as_files(self):
        page = self.start(GATE)
        self.studio.correct(1, "Where?", **span(GATE, "gate B12"))
        page.devtools(
            "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder)
        )
        self.visit("dashboard", key=ADMIN_KEY)

        def download(button, name):
            page.click(button)
            file = self.folder / f"askwell-{name}"
            page.until(lambda: file.exists() and file.stat().st_size, name)
            return file.read_bytes()

        for button in ("SQuAD", "QuAC", "FriendsQA"):
            served = self.studio.get(f"/api/export?format={button.lower()}", key=ADMIN_KEY)
            self.assertEqual(json.loads(download(button, f"{button.lower()}.json")), served)
        rows = csv.DictReader(io.StringIO(download("CSV", "csv.csv").decode("utf-8-sig")))
        self.assertEqual([row["question"] for row in rows], ["Where?"])
        self.assertTrue(download("Back up", "backup.sqlite").startswith(b"SQLite format 3"))


class EveryPage(PageTest):
    def test_keys_come_from_a_form_or_a_link(self):
        page = self.start(GATE, options=("--access-key", ACCESS_KEY))
        self.expected_statuses = [401]
        self.visit("chat")
        page.see("This studio needs a key")
        page.press("wrong", Keys.ENTER)
        page.see("That key is not right.")
        page.press(ACCESS_KEY, Keys.ENTER)
        page.see(GATE)

        self.visit("review")
        page.see("This page needs the admin key")
        page.press(ACCESS_KEY, Keys.ENTER)
        page.see("That is not the admin key.")
        page.press(ADMIN_KEY, Keys.ENTER)
        page.see("The queue is empty")
        self.visit("dashboard")
        invitation = page.value("Invitation link")
        page.click("Forget the admin key")
        page.see("This studio needs a key")

        page.driver.get("about:blank")
        page.driver.get(invitation)
        page.see(GATE)
        self.assertEqual(page.driver.current_url, self.studio.url)
        self.visit("dashboard")
        self.assertNotIn("Train now", page.texts("button"))

    def test_markup_stays_text_and_a_phone_never_scrolls_sideways(self):
        text = f"{MARKUP} {'w' * 90}"
        record = {"title": text, "background": text, "text": f"{text} Okafor", "licence": text}
        record |= {"link": "javascript:document.title=1", "author": "https://forum.example/users/7"}
        imported = self.write("markup.jsonl", json.dumps(record) + "\n")
        page = self.start(options=("--import", imported))
        page.resize(PHONE)
        self.studio.correct(1, text, "first", **span(text, MARKUP))

        def check(shows=MARKUP):
            page.see(shows)
            self.assertEqual(page.texts("main img"), [])
            self.assertNotIn("bold", page.texts("main b"))
            self.assertLessEqual(set(page.texts("main a")), {record["author"]})
            self.assertEqual(page.script("return document.documentElement.scrollWidth"), 360)

        self.visit("chat", key=ADMIN_KEY)
        self.chat(text)
        self.assertEqual(page.texts("main a"), [record["author"]])
        check(record["link"])
        self.visit_challenge()
        self.ask_the_model(text)
        check()
        self.visit("verification")
        page.click("The passage does not say")
        check("You differ")
        self.partner(role="asker")
        self.visit("collection")
        page.click("Join as the expert")
        check()
        self.visit("dashboard")
        page.find(".plot svg")
        check("Export")

    def test_markup_in_a_live_question_stays_text_on_a_phone(self):
        page = self.start_with_faq()
        page.resize(PHONE)
        question = f"is {MARKUP} {'w' * 90}?"
        self.studio.post(
            "/api/faq/entries", {"label": "I lost my card", "answer": question}, key=ADMIN_KEY
        )
        self.studio.post("/api/ask", {"question": question})
        self.visit("review", key=ADMIN_KEY)
        self.assertEqual(page.texts("h2"), [question])
        self.assertIn(question, page.texts(".entry-text span"))
        self.assertEqual(page.script("return document.documentElement.scrollWidth"), 360)
