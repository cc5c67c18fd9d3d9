import json
import unittest
from pathlib import Path

import numpy as np

from support import FOLDER, askwell


class Reading(unittest.TestCase):
    def test_offsets_count_characters(self):
        reader = askwell.Reader("keywords", top=3)
        passages = ["go to B12 now", "🚆 é 苏 go to B12 or the cafe", "nul \0 B12"]
        answers = reader.ask_batch(("where?", passage) for passage in passages)
        for passage, answer in zip(passages, answers, strict=True):
            self.assertEqual(answer, reader.ask("where?", passage))
            self.assertEqual(len(answer.candidates), 3)
            for span in answer.candidates:
                self.assertEqual(passage[span.start : span.end], span.text)
        self.assertEqual((answers[0].text, answers[0].span.start), ("B12", 6))
        self.assertEqual(reader.ask_batch([]), [])
        tokens = reader.model.tokenize("苏州 B12")
        self.assertEqual(
            [(t.text, t.start, t.end) for t in tokens][1:], [("州", 1, 2), ("b12", 3, 6)]
        )

    def test_a_threshold_of_zero_always_answers(self):
        answer = askwell.Reader("keywords").ask("what?", "soil")
        self.assertEqual((bool(answer), answer.text), (False, None))
        self.assertEqual(askwell.Reader("keywords", threshold=0).ask("what?", "soil").text, "soil")

    def test_a_conversation_is_remembered_and_restored(self):
        reader, talk, passage = askwell.Reader("talking"), askwell.Conversation(), "é Okafor cafe"
        first = reader.ask("who?", passage, talk)
        self.assertEqual((first.text, first.affirmation), ("Okafor", "yes"))
        by_hand = askwell.Conversation()
        by_hand.add("who?", "Okafor", passage)
        for each in (askwell.Conversation(talk.save()), by_hand):
            self.assertEqual(each.turns, [askwell.Turn("who?", "Okafor")])
            self.assertEqual(reader.ask("and?", passage, each).text, "cafe")
        self.assertRaises(ValueError, talk.add, "who?", "absent", passage)
        talk.reset()
        self.assertEqual(talk.turns, [])

    def test_evaluation(self):
        qas = [
            {"id": text, "question": "where?", "answers": [{"text": text, "answer_start": start}]}
            for text, start in (("B12", 0), ("soil", 4))
        ]
        data = {"data": [{"title": "t", "paragraphs": [{"context": "B12 soil", "qas": qas}]}]}
        Path("squad.json").write_text(json.dumps(data))
        scores = askwell.Reader("keywords").evaluate("squad.json", predictions=FOLDER / "out.json")
        self.assertEqual((scores.questions, scores.exact_match), (2, 50))
        self.assertEqual(json.loads(Path("out.json").read_text()), {"B12": "B12", "soil": "B12"})

    def test_files(self):
        Path("latin.txt").write_bytes("café".encode("latin-1"))
        self.assertEqual(askwell.read_passage("latin.txt", encoding="latin1"), "café")
        Path("toy.csv").write_text(askwell.convert_data_set("toy.json", "csv"))
        statistics = askwell.describe_data_set("toy.csv")
        self.assertEqual(statistics.dialogues, 60)
        self.assertEqual(statistics.questions, askwell.describe_data_set("toy.json").questions)

    def test_embeddings(self):
        embedder = askwell.Embedder("topics", normalize=True)
        vectors = embedder.embed(text for text in ("trains", "teeth"))
        self.assertEqual((vectors.dtype, vectors.shape), (np.float32, (2, embedder.dimensions)))
        np.testing.assert_allclose(vectors @ vectors.T, np.eye(2), atol=1e-5)
        np.testing.assert_array_equal(embedder.embed("teeth"), vectors[1])
        self.assertEqual(embedder.embed([]).shape, (0, embedder.dimensions))
        self.assertEqual(embedder.token_vectors("teeth soil").shape, (4, embedder.dimensions))
        raw = askwell.Embedder("topics", normalize=False, pooling="max").embed("teeth")
        self.assertGreater(np.linalg.norm(raw), 1.5)

    def test_errors_say_what_is_wrong(self):
        reader = askwell.Reader("keywords", max_passage_bytes=9)
        Path("damaged.akw").write_text("not a model at all" * 9)
        for kind, words, action in (
            (askwell.NotFoundError, "no such folder", lambda: askwell.Model("./no such folder")),
            (askwell.UnsupportedError, "span head", lambda: askwell.Reader("encoder")),
            (askwell.BadFileError, "damaged.akw", lambda: askwell.Faq("damaged.akw")),
            (askwell.LimitExceededError, "max_passage", lambda: reader.ask("a", "b" * 10)),
            (askwell.InvalidTextError, "character 1", lambda: reader.ask("a\ud800", "b")),
            (askwell.InvalidArgumentError, "empty", lambda: reader.ask("", "b")),
            (ValueError, "fp32, int8", lambda: askwell.Model("keywords", precision="half")),
            (ValueError, "top: ", lambda: askwell.Reader("keywords", top=-1)),
            (ValueError, "threshold: ", lambda: askwell.Reader("keywords", threshold=-1)),
            (TypeError, "'topp'", lambda: askwell.Reader("keywords", topp=1)),
            (TypeError, "not bytes", lambda: reader.ask(b"a", "b")),
            (TypeError, "not one str", lambda: askwell.Faq("faq.akw").ask_batch("trains")),
        ):
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                action()
        self.assertEqual(reader.ask("a", "B12").text, "B12")
