import unittest
from pathlib import Path

from support import ROOT, askwell

needs_torch = unittest.skipUnless(
    (ROOT / "build/lib/libaskwell_torch.so").exists(), "built without libtorch"
)


class Learning(unittest.TestCase):
    def test_guidance(self):
        guidance = askwell.Guidance()
        self.assertRaises(askwell.NotFoundError, guidance.next)
        for passage in (7, 8, 9):
            guidance.add_passage(passage)
        guidance.remove_passage(9)
        guidance.count_annotations(7, askwell.question_type("And who was it?"), 5)
        guidance.set_dev_score("who", 0.9, 0.9)
        self.assertEqual((guidance.next()[0], guidance.next(skip=8)[0]), (8, 7))
        self.assertLess(guidance.weights["who"], guidance.weights["why"])

    def test_forum_threads(self):
        row = '<row Id="1" PostTypeId="1" Score="1" Title="Why?" Body="b" />'
        Path("Posts.xml").write_text(f"<posts>\n{row}\n</posts>")
        report = askwell.select_forum_threads("Posts.xml", site="example.org")
        self.assertEqual((report.questions, report.no_accepted_answer), (1, 1))

    @needs_torch
    def test_training_a_reader(self):
        stages = set()
        report = askwell.train_reader(
            "toy.json",
            "trained",
            model="toy",
            epochs=0.2,
            weights=[1],
            threads=1,
            progress=lambda stage, done, total: stages.add(stage),
        )
        self.assertTrue(report.steps and stages)
        self.assertTrue(askwell.Model("trained").info.reads_history)

    @needs_torch
    def test_a_learner(self):
        options = {"model": "toy", "epochs": 2, "learning_rate": 3e-3, "batch": 100_000}
        pool, guidance = askwell.Pool(reader="toy"), askwell.Guidance()
        with askwell.Learner(
            "versions", "toy.json", pool=pool, reader_options={"threads": 1}, **options
        ) as learner:
            self.assertIsNone(learner.learn())
            version = learner.learn(now=True)
            self.assertEqual((version.parent, learner.versions[1]), (0, version))
            self.assertEqual((learner.state.current, learner.state.failure), (1, None))
            self.assertTrue(learner.model.info.reads_history)
            guidance.set_dev_score("who", 0.123, 0.123)
            before = guidance.weights
            learner.guide(guidance)
            self.assertNotEqual(guidance.weights, before)
            learner.start()
            learner.stop()
            learner.roll_back()
        self.assertRaisesRegex(askwell.Error, "closed", learner.learn)
        self.assertEqual(askwell.Learner("versions", "toy.json").state.current, 0)
