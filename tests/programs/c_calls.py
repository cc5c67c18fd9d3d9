"""Makes a valid call of any C function, from the names and types of its parameters."""

import contextlib
import ctypes
import itertools
import os
from unittest import mock

from c_library import HEADER, LIBRARY, TYPES, array, base_of, call, sized, text
from harness import ROOT, ProgramTest

QUESTIONS = "passage,question,answer\nGate B12.,Which gate?,B12\nAsk Okafor.,Who?,Okafor\n"
FAQ = str(ROOT / "examples/faq.csv")

# The function that makes each handle, where it is not the first in the header to do so.
MAKERS = {
    "askwell_faq_data": "askwell_faq_data_read",
}
# Arguments by the parameter's name: for all functions, and for single ones.
ARGUMENTS = {
    "": {
        "name": "talking",
        "path": "questions.csv",
        "paths": ["questions.csv"],
        "question": "trains?",
        "questions": ["trains?"],
        "texts": ["trains"],
        "waiting": ["trains?"],
        "count": 1,
        "tokens": 4,
        "sequences": 1,
        "wanted": 1,
        "capacity": 4096,
    },
    "faq_data_read": {"paths": [FAQ]},
    "faq_model_load": {"path": "faq.akw"},
    "faq_model_save": {"path": "saved.akw"},
    "faq_model_update": {"changes": None, "remove": None, "remove_count": 0},
    "faq_report_save": {"path": "report.html"},
    "faq_compare": {"vectorisers": 1 << 3, "classifiers": 1 << 2},
    "forum_select": {"path": "Posts.xml"},
    "index_open": {"path": "index.akw"},
    "index_builder_create": {"path": "built.akw"},
    "index_builder_add_files": {"paths": ["rail.txt"]},
    "index_builder_remove": {"source": "rail.txt"},
    "passage_read": {"path": "rail.txt"},
}


def handle_made_by(function):
    made = [e for e in function.parameters if e.type.endswith("**") and e.name != "error"]
    return made[0] if made else None


class CallTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(mock.patch.dict(os.environ, self.environment, clear=True))
        self.write("questions.csv", QUESTIONS)
        self.write("rail.txt", "Ana: trains B12\nBen: teeth Okafor\n")
        self.write("Posts.xml", '<posts>\n<row Id="1" PostTypeId="1" Title="Tea?" />\n</posts>')
        self.run_program("index", "rail.txt", "--model", "topics", "--out", "index.akw")
        self.run_program("index", "rail.txt", "--model", "topics", "--out", "built.akw")
        self.run_program(
            "faq", "train", FAQ, "--vectoriser", "tfidf", "--classifier", "svm", "--out", "faq.akw"
        )
        self.numbers = itertools.count()
        self.live = []
        self.shared = {}
        self.addCleanup(self.free_from, 0)

    def free_from(self, first):
        while len(self.live) > first:
            self.free(self.live[-1])

    def free(self, entry):
        self.live.remove(entry)
        self.shared = {key: each for key, each in self.shared.items() if each != entry[1]}
        getattr(LIBRARY, f"{entry[0]}_free")(entry[1])

    def make(self, name, /, **given):
        """Calls the function, and gives its result or the handle that it made."""
        return self.invoke(name, self.arguments(name, **given))

    def invoke(self, name, arguments):
        result = call(name, arguments)
        made = handle_made_by(HEADER.functions[name])
        if not made or arguments[made.name] is None:
            return result
        if handle := arguments[made.name][0]:
            self.live.append((base_of(made.type), handle))
        return handle

    def handle(self, kind, parameter="", const=False):
        """One that a call may change is new, and any other is made once."""
        key = (kind, parameter == "encoder")
        if const and key in self.shared:
            return self.shared[key]
        makers = (
            name
            for name, function in HEADER.functions.items()
            if (made := handle_made_by(function)) and base_of(made.type) == kind
        )
        given = {"name": "topics"} if parameter == "encoder" else {}
        handle = self.make(MAKERS.get(kind) or next(makers), **given)
        self.prepare(kind, handle)
        if const:
            self.shared[key] = handle
        return handle

    def prepare(self, kind, handle):
        if kind == "askwell_guidance":
            self.make("askwell_guidance_add_passage", guidance=handle)
        elif kind == "askwell_conversation":
            self.make("askwell_conversation_add", conversation=handle)
        elif kind == "askwell_learner":
            self.make("askwell_learner_start", learner=handle)

    def struct(self, name):
        """Options that need no default model."""

        def encoder():
            return self.handle("askwell_model", "encoder", const=True)

        fields = {
            "askwell_faq_train_options": lambda: {
                "encoder": encoder(),
                "vectoriser": 3,
                "classifier": 2,
            },
            "askwell_index_options": lambda: {"encoder": encoder(), "keep_others": 1},
            "askwell_document": lambda: {"source": "note", "text": "trains B12"},
            "askwell_assistant_options": lambda: {
                "index": self.handle("askwell_index", const=True),
                "faq": self.handle("askwell_faq_model", const=True),
                "reader": self.handle("askwell_model", const=True),
            },
            "askwell_train_options": lambda: {"model": "toy", "epochs": 1, "overwrite": 1},
            "askwell_learner_options": lambda: {"model": "talking", "answers": "questions.csv"},
        }.get(name, dict)()
        if any(each.name == "threads" for each in HEADER.structs[name].fields):
            fields["threads"] = 1
        return sized(name, **fields)

    def value(self, values, parameter):
        kind, name = base_of(parameter.type), parameter.name
        if parameter.type.endswith("**"):
            return (ctypes.c_void_p * 1)()
        if kind in HEADER.handles:
            const = parameter.type.startswith("const")
            return None if kind == "askwell_error" else self.handle(kind, name, const)
        if kind in HEADER.structs and HEADER.structs[kind].sized:
            return ctypes.pointer(self.struct(kind))
        if name in ("folder", "out"):
            return f"{name}{next(self.numbers)}"
        if kind == "askwell_query":
            return array(kind, (text("Which?"), text("Gate B12.")))
        if kind == "askwell_file":
            files = [(p.name, p.read_bytes()) for p in (self.folder / "keywords").iterdir()]
            values |= {"count": len(files), "the bytes, kept alive": files}
            address = ctypes.c_void_p
            return array(kind, *((text(n), ctypes.cast(b, address), len(b)) for n, b in files))
        if kind == "askwell_text_pair":
            values[f"{name.removesuffix('s')}_count"] = 1
            return array(kind, (text("source"), text("rail.txt")))
        if parameter.type == "const char*":
            return "Ana: trains B12\nBen: teeth\n"
        if parameter.type.endswith("*"):
            return (TYPES[kind] * 4096)() if TYPES[kind] else None
        return 0

    def arguments(self, name, /, **given):
        function = HEADER.functions[name]
        known = ARGUMENTS[""] | ARGUMENTS.get(name.removeprefix("askwell_"), {})
        if name == "askwell_conversation_restore":
            saved = TYPES["askwell_text"]()
            self.make("askwell_conversation_save", saved=ctypes.pointer(saved))
            known["saved"] = saved.data.decode()
        values = dict(given)
        for parameter, after in itertools.pairwise([*function.parameters, None]):
            key = parameter.name
            if key == "error" and parameter.type.endswith("**"):
                continue
            is_output = parameter.type.endswith("*") and not parameter.type.startswith("const")
            if key not in values:
                usable = key in known and (known[key] is None or not is_output)
                usable = usable and (known[key] is None or base_of(parameter.type) in TYPES)
                values[key] = known[key] if usable else self.value(values, parameter)
            if isinstance(values[key], str):
                values[key] = values[key].encode()
                values[after.name] = len(values[key])
            elif isinstance(values[key], list):
                values[key] = array("askwell_text", *map(text, values[key]))
        return values
