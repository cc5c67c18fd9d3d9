"""The default models, downloaded into the user's cache, on defaults."""

import os

from harness import ROOT, ProgramTest

UNCASED = ("--model", "sentence-transformers/all-MiniLM-L6-v2")
CASED = ("--model", "distilbert/distilbert-base-cased-distilled-squad")
GARDENING = "Water the tomatoes early, and keep the soil around their roots loose and damp. " * 140
TYRES = (
    "Check the pressure of your tyres monthly. A worn tread lengthens braking on wet roads. " * 35
)


class RealModels(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = dict(os.environ)

    def ask(self, passage, question, *options):
        [result] = self.records(
            "ask", "--passage", self.write("p.txt", passage), question, *options
        )
        for span in result["candidates"]:
            self.assertEqual(passage.encode()[span["start"] : span["end"]].decode(), span["answer"])
        return result

    def test_the_demo_is_answered_on_every_kernel_and_in_fp32(self):
        passage = (ROOT / "examples/bakery.txt").read_text()
        kernels = [("--kernel", kernel) for kernel in self.records("info")[0]["kernels"]]
        for options in (*kernels, ("--precision", "fp32")):
            self.assertEqual(
                self.ask(passage, "How much is a rye loaf?", *options)["answer"], "£3.40"
            )

    def test_spans_are_whole_words(self):
        result = self.ask("Deliveries go to Przybyszewo.", "Where do deliveries go?", "--top", 5)
        self.assertEqual(result["answer"], "Przybyszewo")
        self.assertEqual(len({span["answer"] for span in result["candidates"]}), 5)
        self.assertEqual(self.ask("Gate:\r\n\r\n  B12", "Which gate?")["answer"], "B12")
        self.assertEqual(
            self.ask("Ask (Wojciechowska) today", "Who should I ask?")["answer"], "Wojciechowska"
        )

    def test_scores_compare_across_windows(self):
        hours = "The shop is open from 9 am to 5 pm. "
        for passage in (hours + GARDENING, GARDENING + hours):
            self.assertEqual(self.ask(passage, "When is the shop open?")["answer"], "9 am to 5 pm")

    def test_it_abstains_until_the_fact_is_there(self):
        self.assertIsNone(self.ask(TYRES, "Who is the dentist?")["answer"])
        self.assertIn(
            "Okafor", self.ask(TYRES + "The dentist is Dr Okafor.", "Who is the dentist?")["answer"]
        )

    def test_it_holds_a_conversation(self):
        questions = [
            "How much is a rye loaf?",
            "Is it open on Sundays?",
            "And on Saturdays?",
            "Who is the dentist?",
        ]
        price, sunday, saturday, dentist = self.records(
            "chat", "--passage", ROOT / "examples/bakery.txt", stdin="\n".join(questions)
        )
        self.assertIn("£3.40", price["answer"])
        self.assertEqual(sunday["affirmation"], "no")
        self.assertIn("8:30", saturday["answer"])
        self.assertEqual((dentist["answer"], dentist["continuation"]), (None, "dont_follow_up"))

    def test_a_knowledge_base_follows_and_leaves_topics(self):
        self.records("index", ROOT / "examples/docs", "--out", "kb.akw")
        self.records("faq", "train", ROOT / "examples/faq.csv", "--out", "faq.akw", *UNCASED)
        expected = {
            "How much is a sourdough loaf?": ("£4.20", "bread.md"),
            "How much is the rye loaf?": ("£3.40", "bread.md"),
            "And how long does it keep?": ("two weeks", "bread.md"),
            "What does the beginners' class cost?": ("£45", "classes.html"),
            "any jobs going": ("apprentice", "faq.akw"),
            "When is the oven repaired?": ("14 March", "staff-meeting.txt"),
        }
        *replies, last = self.records(
            "chat",
            "--index",
            "kb.akw",
            "--faq",
            "faq.akw",
            stdin="\n".join([*expected, "Who won the world cup?"]),
        )
        for reply, (words, source) in zip(replies, expected.values(), strict=True):
            self.assertIn(words, reply["answer"] or "")
            self.assertTrue(reply["source"].endswith(source))
        self.assertIsNone(last["answer"])

    def test_ids_are_those_of_hugging_face_tokenizers(self):
        for text, options, ids in (
            ("Łódź Ōtsu Šibenik", CASED, [19230, 311, 9552, 322, 13374, 7923]),
            ("Łódź Ōtsu Šibenik", UNCASED, [17814, 27178, 6342, 9033, 10609, 5480]),
            (
                "\u0141o\u0301dz\u0301 O\u0304tsu S\u030cibenik",
                CASED,
                [305, 1186, 28310, 1181, 1584, 28310, 100, 100],
            ),
            (
                "\u0141o\u0301dz\u0301 O\u0304tsu S\u030cibenik",
                UNCASED,
                [17814, 27178, 6342, 9033, 10609, 5480],
            ),
            ("card卡片 환불", CASED, [3621, 100, 100, 100]),
            ("card卡片 환불", UNCASED, [4003, 100, 100, 1469, 30012, 30021, 29996, 30014, 30022]),
            ("a\u200bb\x07 \U0001f9fe \U00020bb7", CASED, [170, 1830, 100, 100]),
            ("a\u200bb\x07 \U0001f9fe \U00020bb7", UNCASED, [11113, 100, 100]),
            ("Bär bar BAR", CASED, [139, 17479, 1197, 2927, 12465, 2069]),
            ("Bär bar BAR", (), [387, 1561, 338, 2003, 26676]),
            ("Bär bar BAR", UNCASED, [3347, 3347, 3347]),
        ):
            self.assertEqual(self.records("tokenize", text, *options)[0]["ids"], ids)

    def test_int8_embeddings_are_close_to_fp32(self):
        vectors = [
            self.records("embed", "I lost my card", "--precision", precision)[0]["embedding"]
            for precision in ("int8", "fp32")
        ]
        self.assertGreater(sum(a * b for a, b in zip(*vectors, strict=True)), 0.995)

    def ask_faq(self, data, *questions):
        self.records("faq", "train", data, "--out", "faq.akw")
        return self.records("faq", "ask", "faq.akw", stdin="\n".join(questions))

    def test_one_wording_an_entry_is_enough_and_each_rejection_has_its_reason(self):
        expected = {
            "what time do you close on saturday": ("When are you open?", "answered"),
            "any jobs going": ("Are you hiring?", "answered"),
            "do you sell croissants?": (None, "unsupported"),
            "book me a flight": (None, "out_of_domain"),
            "thanks a lot": (None, "not_a_question"),
        }
        answers = self.ask_faq(ROOT / "examples/faq.csv", *expected)
        self.assertEqual([(a["label"], a["reason"]) for a in answers], list(expected.values()))

    def test_two_entries_on_banking_reject_otters(self):
        rows = (
            "q,a\nI lost my card,Freeze it in the app.\nWhere is my new card?,It takes five days."
        )
        otters, vague, stolen = self.ask_faq(
            self.write("two.csv", rows), "do otters migrate", "card thing?", "my card was stolen"
        )
        self.assertEqual((otters["answer"], otters["reason"]), (None, "out_of_domain"))
        self.assertEqual(
            (vague["answer"], vague["reason"], len(vague["candidates"])), (None, "ambiguous", 2)
        )
        self.assertEqual(stolen["answer"], "Freeze it in the app.")
