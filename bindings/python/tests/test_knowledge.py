import copy
import pickle
import unittest
from pathlib import Path

from support import DOCUMENTS, ENTRIES, askwell

SOIL = askwell.FaqEntry("soil", "About soil.", ("soil please", "my soil"), metadata=(("a", "b"),))


class Faqs(unittest.TestCase):
    def test_answers_and_updates(self):
        faq = askwell.Faq("faq.akw", top=2)
        self.assertEqual(faq.entries, ENTRIES)
        answer, rejected = faq.ask_batch(["my teeth", "???"])
        self.assertEqual((answer.text, answer.reason), ("About teeth.", "answered"))
        self.assertEqual([c.entry.label for c in answer.candidates], ["teeth", "trains"])
        self.assertEqual(answer, faq.ask("my teeth"))
        self.assertEqual((bool(rejected), rejected.reason), (False, "not_a_question"))
        newer = faq.update([SOIL], remove=["trains"])
        self.assertEqual(newer.entries, [ENTRIES[1], SOIL])
        self.assertEqual(faq.replace([*ENTRIES, SOIL]).ask("my soil").label, "soil")
        self.assertEqual(faq.with_threshold(0).info.threshold, 0)
        self.assertEqual(faq.with_threshold(0.9).with_threshold(None).info, faq.info)

    def test_a_threshold_holds_in_an_assistant_and_a_pool(self):
        for threshold, label in ((0, "teeth"), (1, None)):
            faq = askwell.Faq("faq.akw", threshold=threshold)
            self.assertEqual(askwell.Pool(faq=faq).ask_faq("my teeth").label, label)
            self.assertEqual(bool(askwell.Assistant(faq=faq).ask("my teeth")), bool(label))

    def test_a_replaced_file_is_not_pickled_in_its_place(self):
        faq = askwell.Faq("faq.akw").update([askwell.FaqEntry("a", "A.", ["soil"], {"id": "7"})])
        self.assertEqual(faq.entries[-1].metadata, (("id", "7"),))
        self.assertIs(copy.deepcopy(faq), faq)
        faq.save("replaced.akw")
        askwell.Faq("faq.akw").save("replaced.akw")
        self.assertRaisesRegex(pickle.PicklingError, "replaced", pickle.dumps, faq)

    def test_what_only_looks_like_a_pair_or_a_filter_is_refused(self):
        reader = askwell.Reader("keywords")
        self.assertRaises(TypeError, reader.ask_batch, [{"question": "a", "context": "B12"}])
        self.assertRaises(TypeError, reader.ask, "a", "B12", "not a conversation")
        ask = askwell.Assistant(faq="faq.akw").ask
        self.assertRaisesRegex(askwell.InvalidArgumentError, "group", ask, "a", where={"group": []})
        self.assertRaises(askwell.InvalidArgumentError, askwell.Guidance().add_passage, -1)

    def test_files_reports_and_comparisons(self):
        Path("faq.csv").write_text("a,b\nHere.,where is it\nNoon.,when is lunch\n")
        files = askwell.FaqFiles("faq.csv", question_column="b", answer_column="a")
        faq = askwell.Faq.train(files, vectoriser="tfidf", classifier="svm")
        self.assertEqual((faq.info.classifier, faq.ask("when is lunch").text), ("svm", "Noon."))
        mislabelled = askwell.FaqEntry("trains", questions=["my teeth", "my trains"])
        report = askwell.Faq("faq.akw").evaluate([mislabelled], page="report.html")
        self.assertEqual((report.accuracy, report.confusions[0].predicted), (50, "teeth"))
        self.assertIn("teeth", Path("report.html").read_text())
        rows = askwell.Faq.compare(ENTRIES, ["tfidf"], ["knn", "svm"])
        self.assertEqual({row.classifier for row in rows}, {"knn", "svm"})

    def test_review(self):
        queue, waiting = askwell.ReviewQueue("topics"), {"soil": 5, "Soil": 1, "teeth": 1}
        self.assertCountEqual(queue.next(waiting, 1)[0].questions, ["soil", "Soil"])
        groups = queue.next(["my teeth"], faq=askwell.Faq("faq.akw"))
        self.assertEqual([group.answer.label for group in groups], ["teeth"])


class Indexes(unittest.TestCase):
    def test_building_and_searching(self):
        Path("docs").mkdir()
        Path("docs/a.md").write_text("# Garden\n\nsoil")
        Path("docs/b.png").write_bytes(b"\x89PNG\0")
        made = askwell.Index.build("own.akw", "docs", documents=DOCUMENTS, encoder="topics")
        self.assertEqual((made.documents, made.skipped[0][0]), (3, "docs/b.png"))
        index = askwell.Index("own.akw")
        [hit] = index.search("soil", 1)
        self.assertEqual(
            (hit.text, hit.citation.source, hit.citation.line), ("soil", "docs/a.md", 3)
        )
        hits = index.search("soil", where={"kind": ["new", "other"]})
        self.assertEqual([hit.citation.source for hit in hits], ["rail"])
        made = askwell.Index.build("own.akw", remove="docs", keep_others=True)
        self.assertEqual((made.embedded, askwell.Index("own.akw").passages), (0, 2))

    def test_an_assistant_and_a_pool_agree(self):
        for kind in (askwell.Assistant, askwell.Pool):
            assistant, talk = kind(index="kb.akw", reader="talking"), askwell.Conversation()
            reply = assistant.ask("trains", talk)
            self.assertEqual((reply.kind, reply.text), ("quote", "B12"))
            self.assertEqual(reply.citation.slice_of(DOCUMENTS[0].text), slice(18, 21))
            self.assertEqual(assistant.ask("and then?", talk).text, "cafe")
            self.assertFalse(assistant.ask("trains", where={"kind": "absent"}))
            self.assertEqual(kind(faq="faq.akw").ask("my teeth").entry, ENTRIES[1])
            self.assertEqual(kind(passage="a cafe", reader="keywords").ask("a").text, "cafe")

    def test_a_pool_takes_new_parts(self):
        pool = askwell.Pool(reader="keywords")
        self.assertEqual(pool.read("who?", "it is Okafor").text, "Okafor")
        pool.replace(faq="faq.akw", index="kb.akw")
        self.assertEqual(pool.ask_faq("my teeth").label, "teeth")
        self.assertEqual(pool.search("teeth", 1)[0].citation.source, "dentist")
        self.assertEqual((pool.load.running, pool.load.refused), (0, 0))
