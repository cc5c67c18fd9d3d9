"""The types come from askwell.h when the package is built. These catch what could still drift."""

import re
import typing
import unittest

from askwell import _convert, _native, faq_results, options
from askwell._native import ffi, lib
from support import ROOT, askwell

SOURCE = "".join(path.read_text() for path in (ROOT / "bindings/python/askwell").glob("*.py"))
NOT_BOUND = {
    "askwell_answer_agreement",
    "askwell_answers_count",
    "askwell_conversation_count",
    "askwell_embedder_time",
    "askwell_model_base",
    "askwell_model_load_memory",
    "askwell_passage_parse",
    "askwell_passage_utterance",
    "askwell_reader_evaluate",
    "askwell_reader_report",
    "askwell_reading_report_free",
    "askwell_reading_report_type",
    "askwell_status_message",
    "askwell_tokenizer_load",
}
# Each struct's keyword options, and the fields that are set in other ways.
STRUCTS = {
    "embedder": (options.EmbedderOptions, ""),
    "evaluate": (options.EvaluateOptions, "progress"),
    "faq": (options.FaqOptions, ""),
    "faq_read": (options.FaqReadOptions, ""),
    "faq_train": (options.FaqTrainOptions, "progress encoder"),
    "forum": (options.ForumOptions, "progress"),
    "index": (options.IndexOptions, "progress encoder"),
    "learner": (
        options.LearnerOptions,
        "answers older older_count dev dev_count test test_count pool reader_options",
    ),
    "model": (options.ModelOptions, ""),
    "read": (options.DataOptions, ""),
    "reader": (options.ReaderOptions, ""),
    "searcher": (options.SearchOptions, ""),
    "train": (options.TrainOptions, "progress dev dev_count weights"),
}


class Header(unittest.TestCase):
    def test_the_package_calls_the_functions_that_there_are(self):
        declared = {name for name in dir(lib) if name.islower()}
        used = set(re.findall(r"lib\.(askwell_\w+)", SOURCE))
        used |= {f"askwell_{name}_free" for name in re.findall(r'HandleType\("(\w+)"', SOURCE)}
        self.assertEqual(used, declared - NOT_BOUND)

    def test_the_keyword_options_are_the_fields(self):
        for name, (keywords, others) in STRUCTS.items():
            fields = {field for field, _ in ffi.typeof(f"askwell_{name}_options").fields}
            fields -= {"size", "reserved", "progress_context", *others.split()}
            self.assertEqual(keywords.__optional_keys__, fields, name)
            for field, hint in typing.get_type_hints(keywords).items():
                if typing.get_origin(hint) is typing.Literal:
                    names = _convert.constant_names(_convert.CHOICES[field]).values()
                    self.assertCountEqual(typing.get_args(hint), names)

    def test_constants(self):
        statuses = range(1, 100)
        unknown = lib.askwell_status_message(100)
        known = [status for status in statuses if lib.askwell_status_message(status) != unknown]
        self.assertCountEqual(_native.EXCEPTIONS, known)
        self.assertEqual(faq_results.REASONS, _convert.constant_names("FAQ"))
        header = (ROOT / "capi/askwell.h").read_text()
        self.assertIn(f'ASKWELL_DEFAULT_READER "{askwell.DEFAULT_READER}"', header)
        self.assertIn(f'ASKWELL_VERSION "{askwell.__version__}"', header)
