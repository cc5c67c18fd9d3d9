"""Passages, data sets, and the details of models, FAQs and replies, through C."""

import ctypes
import json

from c_calls import QUESTIONS, CallTest
from c_library import LIBRARY, Failure, array, contents, sized, text
from harness import ROOT
from test_eval_command import SCENES


def options(name, **fields):
    return ctypes.pointer(sized(f"askwell_{name}_options", **fields))


class Data(CallTest):
    def items(self, getter, handle):
        found = []
        while item := getattr(LIBRARY, getter)(handle, len(found)):
            found.append(contents(item))
        return found

    def said(self, passage):
        whole = contents(LIBRARY.askwell_passage_text(passage)).encode()
        return [
            (whole[e["speaker_start"] : e["speaker_end"]], whole[e["start"] : e["end"]])
            for e in self.items("askwell_passage_utterance", passage)
        ]

    def test_the_utterances_of_a_passage(self):
        self.write("chat.txt", "Zoë: tea\nBen: milk\n".encode("cp1252"))
        expected = [("Zoë".encode(), b"tea"), (b"Ben", b"milk")]

        def read(**fields):
            given = options("read", encoding="cp1252", **fields)
            return self.make("askwell_passage_read", path="chat.txt", options=given)

        self.assertEqual(self.said(read(passage_format=2)), expected)
        self.assertEqual(self.said(read(passage_format=1)), [])
        with self.assertRaisesRegex(Failure, "max_passage_bytes"):
            read(max_passage_bytes=4)
        scene = {"utterances:": [{"uid": 0, "speakers": ["Ana"], "utterance": "Hi !"}]}
        parsed = self.make("askwell_passage_parse", text=json.dumps(scene))
        self.assertEqual(self.said(parsed), [(b"Ana", b"Hi !")])
        with self.assertRaisesRegex(Failure, "UTF-8"):
            self.make("askwell_passage_parse", text=b"\xff", length=1)

    def test_a_data_set_is_described_and_converted(self):
        self.write("questions.csv", QUESTIONS + "Gate B12.,Why is that?,\n")
        squad = self.make("askwell_data_set_convert", format=0)
        self.write("squad.json", contents(LIBRARY.askwell_string_get(squad)))
        self.assertIn("data", json.loads((self.folder / "squad.json").read_text()))
        for path in ("questions.csv", "squad.json"):
            found = sized("askwell_data_statistics")
            self.make("askwell_data_set_describe", path=path, statistics=ctypes.pointer(found))
            self.assertEqual((found.passages, found.questions, found.words_per_question), (2, 3, 2))
            self.assertAlmostEqual(found.unanswered, 100 / 3)
        with self.assertRaisesRegex(Failure, "export format"):
            self.make("askwell_data_set_convert", format=4)

    def test_agreement(self):
        value = ctypes.c_double()
        for first, second, f1 in (("the red car", "red bus", 0.5), ("", "", 1), ("", "car", 0)):
            output = ctypes.pointer(value)
            self.make("askwell_answer_agreement", first=first, second=second, agreement=output)
            self.assertEqual(value.value, f1)

    def test_scores_by_type_are_those_of_the_command(self):
        [expected] = self.records("eval", self.write("s.json", SCENES), "--model", "talking")
        scores = sized("askwell_reading_scores")
        report = self.make("askwell_reader_report", path="s.json", scores=ctypes.pointer(scores))
        types = {e.pop("type"): e for e in self.items("askwell_reading_report_type", report)}
        self.assertEqual(types, expected["by_type"])
        self.assertEqual((len(types), scores.f1), (2, expected["f1"]))
        self.assertFalse(LIBRARY.askwell_reading_report_type(self.make("askwell_reader_report"), 0))

    def test_a_file_of_answers_is_scored_within_limits(self):
        self.write("answers.json", '{"row_1": "B12"}')
        scores = sized("askwell_reading_scores")

        def score(**fields):
            given = options("evaluate", score="answers.json", **fields)
            output = ctypes.pointer(scores)
            self.make("askwell_reader_evaluate_with", reader=None, options=given, scores=output)

        score()
        self.assertEqual((scores.missing, scores.answerable_exact_match), (1, 50))
        with self.assertRaisesRegex(Failure, "max_file_bytes"):
            score(max_file_bytes=9)
        with self.assertRaisesRegex(Failure, "no-such-encoding"):
            score(encoding="no-such-encoding")
        with self.assertRaisesRegex(Failure, "no-such-encoding"):
            given = options("train", model="toy", encoding="no-such-encoding")
            self.make("askwell_train", options=given)

    def test_a_model_tells_its_base_and_its_heads(self):
        def base(name):
            return contents(LIBRARY.askwell_string_get(self.make("askwell_model_base", name=name)))

        self.assertEqual(base("keywords"), "")
        self.assertIn("deepset/tinyroberta-squad2", base(str(ROOT / "models/reader")))
        for name in ("talking", "keywords"):
            [expected] = self.records("info", "--model", name)
            info = LIBRARY.askwell_model_get_info(self.make("askwell_model_load", name=name))[0]
            self.assertEqual(
                (info.has_affirmation_head, info.has_continuation_head),
                (expected["affirmation_head"], expected["continuation_head"]),
            )
            self.assertEqual(["", "mean", "cls"][info.pooling], expected["pooling"])
            self.assertEqual(
                ["", "threshold", "null", "marker"][info.no_answer], expected["no_answer"]
            )

    def test_a_faq_keeps_its_details_and_its_examples_to_reject(self):
        data = self.make("askwell_faq_data_create")
        with self.assertRaisesRegex(Failure, "no entry"):
            self.make("askwell_faq_data_set_details", data=data)
        for label in ("card", "out_of_scope", "pin"):
            questions = [f"my {label}", f"new {label}"]
            self.make("askwell_faq_data_add", data=data, label=label, questions=questions, count=2)
        prompts = array("askwell_text_pair", (text("And my card?"), text("card")))
        self.make("askwell_faq_data_set_details", data=data, follow_ups=prompts, follow_up_count=1)
        recipe = options("faq_train", vectoriser=3, classifier=2, neighbours=3)
        model = self.make("askwell_faq_model_train", data=data, options=recipe)
        entry = contents(LIBRARY.askwell_faq_model_entry(model, 1))
        self.assertEqual(entry["follow_ups"], {"first": "And my card?", "second": "card"})
        self.assertEqual(entry["metadata"], {"first": "source", "second": "rail.txt"})
        info = LIBRARY.askwell_faq_model_get_info(model)[0]
        rejected = [contents(each) for each in info.out_of_scope[: info.out_of_scope_count]]
        self.assertEqual(rejected, ["my out_of_scope", "new out_of_scope"])
        self.assertEqual((info.neighbours, info.tuned), (3, 0))

        report = self.make("askwell_faq_evaluate", test=data)
        scores = LIBRARY.askwell_faq_report_scores(report)[0]
        unknown = scores.unknown_label_names[: scores.unknown_labels]
        self.assertCountEqual(map(contents, unknown), ["card", "pin"])

    def test_token_vectors_average_to_the_embedding(self):
        embedder = self.make("askwell_embedder_create", options=options("embedder", normalize=-1))
        width = LIBRARY.askwell_embedder_dimensions(embedder)
        mean, tokens = (ctypes.c_float * width)(), (ctypes.c_float * (3 * width))()
        rows = ctypes.c_size_t()
        self.make("askwell_embedder_embed", embedder=embedder, texts=["cafe"], vectors=mean)
        given = {"embedder": embedder, "text": "cafe", "vectors": tokens}
        name = "askwell_embedder_token_vectors"
        self.make(name, **given, capacity=len(tokens), rows=ctypes.pointer(rows))
        self.assertEqual(rows.value, 3)
        self.assertTrue(any(mean))
        for column, value in enumerate(mean):
            self.assertAlmostEqual(sum(tokens[column::width]) / 3, value, places=5)
        with self.assertRaisesRegex(Failure, "capacity"):
            self.make(name, **given, capacity=len(tokens) - 1)

    def test_hits_and_quotations(self):
        hit = LIBRARY.askwell_hits_get(self.make("askwell_searcher_search"), 0)[0]
        self.assertGreater(min(hit.cosine, hit.lexical), 0)
        reader = self.handle("askwell_model", const=True)
        knowledge = options("assistant", reader=reader, passage="Go to B12 now.")
        assistant = self.make("askwell_assistant_create", options=knowledge)
        reply = self.make("askwell_assistant_ask", assistant=assistant, filter=None, filter_count=0)
        quote = contents(LIBRARY.askwell_reply_candidate(reply, 0))
        self.assertEqual(
            [quote[e] for e in ("before", "text", "after")], ["Go to ", "B12", " now."]
        )

    def test_the_limit_on_a_documents_metadata(self):
        given = self.struct("askwell_index_options")
        given.max_question_bytes = 2
        builder = self.make("askwell_index_builder_create", options=ctypes.pointer(given))
        with self.assertRaisesRegex(Failure, "max_question_bytes"):
            self.make("askwell_index_builder_add_text", builder=builder)

    def test_a_learner_is_stopped(self):
        learner = self.handle("askwell_learner")
        self.make("askwell_learner_stop", learner=learner)
        with self.assertRaisesRegex(Failure, "not been started"):
            self.make("askwell_learner_learn_soon", learner=learner)
