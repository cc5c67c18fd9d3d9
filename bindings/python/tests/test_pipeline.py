import math
import types
import unittest

from support import askwell

CONTEXT = "é go to B12 now"


class Pipeline(unittest.TestCase):
    oracle = askwell.pipeline("question-answering", model="keywords")

    def test_every_form_of_input(self):
        one = self.oracle(question="where?", context=CONTEXT)
        self.assertEqual(one | {"score": 1}, {"score": 1, "start": 8, "end": 11, "answer": "B12"})
        example = {"question": "where?", "context": CONTEXT}
        squad_example = types.SimpleNamespace(question_text="where?", context_text=CONTEXT)
        for arguments in ([example], [[example]], ["where?", CONTEXT], [squad_example]):
            self.assertEqual(self.oracle(*arguments), one)
        self.assertEqual(self.oracle(question=["where?"], context=CONTEXT, batch_size=8), one)
        for context in (CONTEXT, [CONTEXT] * 2):
            self.assertEqual(self.oracle(question=["where?"] * 2, context=context), [one, one])
        self.assertEqual(next(self.oracle(iter(lambda: example, None))), one)
        self.assertEqual(self.oracle([example] * 2, top_k=2)[1][0]["answer"], "B12")

    def test_a_softmax_over_the_window_and_its_start_token(self):
        first, second = self.oracle("what?", "maybe", handle_impossible_answer=True, top_k=2)
        chance = 1 / (1 + math.exp(-0.5 - 1))
        self.assertAlmostEqual(first["score"], chance**2, 4)
        self.assertAlmostEqual(second.pop("score"), (1 - chance) ** 2, 4)
        self.assertEqual(second, {"start": 0, "end": 0, "answer": ""})
        self.assertEqual(self.oracle("what?", "soil")["answer"], "soil")
        self.assertEqual(self.oracle("what?", "soil", handle_impossible_answer=True)["answer"], "")

    def test_equal_answers_add_up_across_windows(self):
        context = "Cafe " + "soil " * 30 + "cafe " + "soil " * 30 + "Okafor"
        self.assertEqual(self.oracle("a", context)["answer"], "Okafor")
        short = self.oracle("a b c", "soil B12")
        for options in ({"max_seq_len": 12, "doc_stride": 11}, {"max_seq_len": 4096}):
            self.assertEqual(self.oracle("a b c", "soil B12", **options), short)
        answer = self.oracle("a", context, max_seq_len=20, doc_stride=0)
        self.assertEqual((answer["answer"], answer["start"]), ("Cafe", 0))
        self.assertAlmostEqual(answer["score"], 2, 1)
        overlapping = self.oracle("a", context, max_seq_len=20, doc_stride=8)
        self.assertAlmostEqual(overlapping["score"], 3, 1)

    def test_alignment_and_length(self):
        self.assertEqual(self.oracle("a", "in Przybyszewo")["answer"], "Przybyszewo")
        pieces = askwell.pipeline(model="keywords", align_to_words=False)
        self.assertEqual(pieces("a", "in Przybyszewo")["answer"], "bysz")
        self.assertEqual(pieces("a", "9am soil 5pm")["answer"], "9am soil 5pm")
        self.assertIn(pieces("a", "9am soil 5pm", max_answer_len=1)["answer"], ("9am", "5pm"))

    def test_refusals(self):
        for kind, arguments in (
            (ValueError, {"question": "a"}),
            (ValueError, {"question": "", "context": "b"}),
            (ValueError, {"question": "a", "context": None}),
            (ValueError, {"question": ["a"], "context": ["b", "c"]}),
            (ValueError, {"question": "a", "context": "b", "top_k": 0}),
            (ValueError, {"question": "a", "context": "b " * 500, "doc_stride": 500}),
            (TypeError, {"question": "a", "context": "b", "topk": 2}),
        ):
            with self.subTest(arguments), self.assertRaises(kind):
                self.oracle(**arguments)
        for arguments in ({"task": "fill-mask"}, {"tokenizer": "toy"}, {"dtype": "float16"}):
            with self.subTest(arguments), self.assertRaises(askwell.UnsupportedError):
                askwell.pipeline(model="keywords", **arguments)
