"""`askwell chat`, on a model that never gives the same answer twice."""

import json

from harness import ProgramTest

PASSAGE = "Ask Okafor at gate B12, in the cafe."


class Chat(ProgramTest):
    def command(self, *options, passage=PASSAGE, model="talking"):
        return ("chat", "--passage", self.write("p.txt", passage), "--model", model, *options)

    def test_each_line_is_a_turn_until_a_reset(self):
        turns = self.records(*self.command(), stdin="a\n\nb\r\nc\nd\n/reset\ne")
        self.assertEqual([t["answer"] for t in turns], ["Okafor", "B12", "cafe", None, "Okafor"])
        self.assertEqual([t["affirmation"] for t in turns[2:]], ["no", "neither", "yes"])
        self.assertEqual([t["continuation"] for t in turns[2:4]], ["follow_up", "dont_follow_up"])

    def test_a_reply_reads_as_one(self):
        self.assertEqual(
            self.run_program(*self.command(passage="Okafor"), stdin="a\nb").stdout,
            "Yes. Okafor\nNo answer.\n",
        )

    def test_a_conversation_goes_on_from_its_file_even_after_a_bad_line(self):
        command = self.command("--conversation", "talk.json")
        self.fails(*command, stdin="a\n\udcff\n", saying="line 2")
        self.assertEqual(self.records(*command, stdin="b")[0]["answer"], "B12")
        self.assertEqual(len(json.loads((self.folder / "talk.json").read_text())["turns"]), 2)

    def test_a_file_that_is_no_conversation_is_left_alone(self):
        self.write("notes.json", "{}")
        self.fails(*self.command("--conversation", "notes.json"), stdin="a", saying="notes.json")
        self.fails(*self.command("--conversation", "p.txt"), stdin="a", saying="p.txt")
        self.assertEqual((self.folder / "notes.json").read_text(), "{}")

    def test_it_says_when_the_model_ignores_history(self):
        result = self.run_program(*self.command("--json", model="keywords"), stdin="a\nb")
        self.assertIn("each question stands alone", result.stderr)
        self.assertIsNone(json.loads(result.stdout.splitlines()[1])["affirmation"])

    def test_transcripts_and_scenes_give_the_utterance(self):
        lines = [("Ann", "Where are you?"), ("Bob", "I am at B12."), ("Ann", "Fine.")]
        scene = {
            "utterances:": [
                {"uid": i, "speakers": [s], "utterance": u} for i, (s, u) in enumerate(lines)
            ]
        }
        for passage in ("\r\n".join(f"{s}: {u}" for s, u in lines), json.dumps(scene)):
            found, none = self.records(*self.command(passage=passage), stdin="a\nb")
            self.assertEqual(
                (found["answer"], found["utterance"], none["utterance"]), ("B12", 1, None)
            )
