"""Threads, signals, fork and pickle."""

import multiprocessing
import os
import pickle
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from askwell import _native
from support import ENTRIES, askwell

# Each would take minutes. The watchdog of a test ends it if it is not cancelled.
LONG = [("where?", "soil " * 200_000)] * 5000


def all_objects():
    """Each with a call of it."""
    return [
        (askwell.Reader("keywords", top=2, threads=2), lambda it: it.ask("a", "B12 " * 99)),
        (askwell.Embedder("topics"), lambda it: it.embed("soil").tolist()),
        (askwell.Faq("faq.akw", top=1), lambda it: it.ask("my teeth")),
        (askwell.Index("kb.akw"), lambda it: it.search("teeth")),
        (askwell.Assistant(index="kb.akw", reader="talking"), lambda it: it.ask("trains")),
        (askwell.Pool(index="kb.akw", reader="talking"), lambda it: it.ask("trains")),
        (askwell.ReviewQueue("topics"), lambda it: it.next(["soil", "teeth"])),
        (askwell.pipeline(model="keywords", top_k=2), lambda it: it("a", "the cafe")),
    ]


class Interruption(unittest.TestCase):
    def setUp(self):
        self.reader, self.watchdog = askwell.Reader("keywords", threads=2), askwell.Cancellation()
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def during_the_call(self, action):
        """Runs `action` on another thread, which it can only if the call releases the GIL."""
        real = _native.call

        def call(function, *arguments):
            if function == _native.lib.askwell_reader_ask_batch:
                threading.Timer(0.05, action).start()
            real(function, *arguments)

        return mock.patch.object(_native, "call", call)

    def test_ctrl_c_ends_a_long_call(self):
        timer = threading.Timer(30, lambda: (self.watchdog.cancel(), late.append(True)))
        late = []
        timer.start()
        interrupt = self.during_the_call(lambda: os.kill(os.getpid(), signal.SIGINT))
        with interrupt, self.assertRaises(KeyboardInterrupt):
            self.reader.ask_batch(LONG, cancellation=self.watchdog)
        timer.cancel()
        self.assertFalse(late)
        self.assertEqual(self.reader.ask("a", "B12").text, "B12")
        self.assertRaises(KeyboardInterrupt, signal.raise_signal, signal.SIGINT)

    def test_another_thread_cancels(self):
        with self.during_the_call(self.watchdog.cancel), self.assertRaises(askwell.CancelledError):
            self.reader.ask_batch(LONG, cancellation=self.watchdog)

    def test_a_handler_that_raises_nothing_lets_the_call_finish(self):
        signals = []
        signal.signal(signal.SIGINT, lambda *_: signals.append(True))
        faq = askwell.Faq.train(
            ENTRIES,
            encoder="topics",
            classifier="svm",
            progress=lambda *_: signals or signal.raise_signal(signal.SIGINT),
        )
        self.assertEqual((signals, faq.ask("my teeth").label), ([True], "teeth"))

    def test_an_exception_from_progress_ends_the_call(self):
        with self.assertRaises(ZeroDivisionError):
            askwell.Faq.train(ENTRIES, encoder="topics", progress=lambda *_: 1 / 0)


class Sharing(unittest.TestCase):
    def test_threads_share_an_object(self):
        with ThreadPoolExecutor(6) as threads:
            for thing, use in all_objects():
                self.assertEqual(list(threads.map(use, [thing] * 60)), [use(thing)] * 60)
            reader, talk = askwell.Reader("talking"), askwell.Conversation()
            list(threads.map(lambda i: reader.ask(f"q{i}", "B12 " * 99, talk), range(60)))
        self.assertEqual(len({turn.question for turn in talk.turns}), 60)

    def test_pickles_are_references(self):
        for thing, use in all_objects():
            pickled = pickle.dumps(thing)
            self.assertLess(len(pickled), 1000)
            self.addCleanup(os.chdir, os.getcwd())
            os.chdir("/")
            self.assertEqual(use(pickle.loads(pickled)), use(thing))
        talk = askwell.Conversation()
        talk.add("why?")
        self.assertEqual(pickle.loads(pickle.dumps(talk)).turns, talk.turns)
        with self.assertRaisesRegex(pickle.PicklingError, "save it"):
            pickle.dumps(askwell.Faq.train(ENTRIES, vectoriser="tfidf", classifier="svm"))

    def test_a_forked_child_goes_on(self):
        objects, guidance = all_objects(), askwell.Guidance()
        expected = [use(thing) for thing, use in objects]
        reader, stop = objects[0][0], askwell.Cancellation()

        def child():
            self.assertEqual([use(thing) for thing, use in objects], expected)
            self.assertRaisesRegex(askwell.UnsupportedError, "forked", guidance.next)
            objects.clear()

        with ThreadPoolExecutor(1) as threads:
            busy = threads.submit(reader.ask_batch, LONG, cancellation=stop)
            self.assertRaises(TimeoutError, busy.result, 0.1)
            process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
            process.start()
            stop.cancel()
        process.join(60)
        self.assertEqual(process.exitcode, 0)
