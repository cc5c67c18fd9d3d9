import json

from harness import PROGRAM, ProgramTest


def turn(name, text, **acts):
    return {"id": name, "question": "?", "answers": [{"text": text, "answer_start": 0}], **acts}


def data_of(*paragraphs):
    return json.dumps({"data": [{"paragraphs": paragraphs}]})


DIALOGUES = data_of(
    {
        "context": "Gate B12. CANNOTANSWER",
        "qas": [turn("a", "B12", yesno="y", followup="y"), turn("b", "CANNOTANSWER", yesno="x")],
    },
    {"context": "soil CANNOTANSWER", "qas": [turn("c", "CANNOTANSWER", yesno="x")]},
)

SCENES = data_of(
    {
        "utterances:": [
            {"uid": 0, "speakers": ["Ana"], "utterance": "Where ?"},
            {"uid": 1, "speakers": ["Ben"], "utterance": "Gate B12 ."},
        ],
        "qas": [
            {"id": name, "question": "?", "answers": [{"answer_text": text, "utterance_id": line}]}
            for name, text, line in [("s_Where", "B12", 1), ("s_Who", "Ana", 0)]
        ],
    }
)


class EvalCommand(ProgramTest):
    def test_dialogues_are_answered_written_and_scored_again(self):
        data = self.write("d.json", DIALOGUES)
        self.write("out.jsonl", "an earlier run")
        [scores] = self.records("eval", data, "--model", "keywords", "--predictions", "out.jsonl")
        self.assertEqual((scores["format"], scores.pop("history")), ("quac", "own"))
        self.assertAlmostEqual(scores["f1"], 200 / 3, places=3)
        self.assertEqual(
            (scores["heq_d"], scores["no_answer_precision"], scores["no_answer_recall"]),
            (50, 100, 50),
        )
        self.assertNotIn("yes_no_accuracy", scores)
        lines = [json.loads(line) for line in (self.folder / "out.jsonl").read_text().splitlines()]
        self.assertEqual(
            [(line["qid"], line["best_span_str"]) for line in lines],
            [(["a", "b"], ["B12", "B12"]), (["c"], ["CANNOTANSWER"])],
        )
        self.assertEqual(
            self.records("eval", data, "--score", "out.jsonl"), [scores | {"missing": 0}]
        )
        [gold] = self.records("eval", data, "--model", "keywords", "--history", "gold")
        self.assertEqual(gold["history"], "gold")

    def test_a_given_file_is_scored_without_a_model(self):
        line = {"qid": ["a"], "best_span_str": ["b12"], "yesno": ["y"], "followup": ["n"]}
        command = ("eval", self.write("d.json", DIALOGUES), "--score")
        [scores] = self.records(*command, self.write("p.jsonl", json.dumps(line)))
        self.assertAlmostEqual(scores["yes_no_accuracy"], 100 / 3, places=3)
        self.assertEqual(
            (scores["yes_no_macro_f1"], scores["follow_up_accuracy"], scores["missing"]), (50, 0, 2)
        )
        self.fails(*command, self.write("bad.jsonl", "\n{"), saying="bad.jsonl: line 2")
        self.fails(*command, "p.jsonl", "--predictions", "o", saying="excludes", status=2)
        self.fails("eval", "d.json", "--history", "all", saying="own", status=2)

    def test_scenes_are_scored_by_type(self):
        command = ("eval", self.write("s.json", SCENES), "--model", "keywords")
        [scores] = self.records(*command, "--predictions", "out.json")
        self.assertEqual(
            (scores["format"], scores["utterance_match"], scores["exact_match"], scores["f1"]),
            ("friendsqa", 50, 50, 50),
        )
        self.assertEqual(
            scores["by_type"]["where"],
            {"questions": 1, "utterance_match": 100, "exact_match": 100, "f1": 100},
        )
        self.assertEqual(
            json.loads((self.folder / "out.json").read_text()), {"s_Where": "B12", "s_Who": "B12"}
        )
        self.assertRegex(self.execute(PROGRAM, *command).stdout, r"\nwho +1 +0\.00")
