"""The header's promises, for each function, struct and handle that it declares."""

import ctypes
import random

from c_calls import CallTest, handle_made_by
from c_library import HEADER, LIBRARY, TYPES, Failure, base_of, contents
from harness import BUILD

INVALID_ARGUMENT, NOT_FOUND, UNSUPPORTED, CANCELLED = 1, 3, 5, 8
HEAP = ctypes.CDLL(None)
HEAP.malloc.restype = ctypes.c_void_p
HEAP.malloc.argtypes = [ctypes.c_size_t]
HEAP.free.argtypes = [ctypes.c_void_p]

# The pointers that may be null. Options may too, though the default models are not at hand.
ALWAYS_OPTIONAL = {"cancellation", "error"}
OPTIONAL = {
    "askwell_assistant_ask": {"conversation"},
    "askwell_embedder_embed": {"shortened"},
    "askwell_faq_model_load": {"encoder"},
    "askwell_faq_model_update": {"changes", "remove"},
    "askwell_forum_select": {"report"},
    "askwell_guidance_next": {"skip"},
    "askwell_index_builder_finish": {"summary"},
    "askwell_index_open": {"encoder"},
    "askwell_learner_get_state": {"failure"},
    "askwell_learner_learn": {"version"},
    "askwell_pool_ask": {"conversation"},
    "askwell_pool_read": {"conversation"},
    "askwell_pool_replace": {"reader", "faq", "index"},
    "askwell_review_next": {"faq", "times"},
    "askwell_train": {"report"},
}
NEEDS_TORCH = set() if (BUILD / "lib/libaskwell_torch.so").exists() else {"askwell_train"}
CALLABLE = [each for each in HEADER.functions.values() if each.name not in NEEDS_TORCH]


class Calls(CallTest):
    def arguments(self, name, /, **given):
        values = super().arguments(name, **given)
        if name == "askwell_learner_start" and not given:
            self.make("askwell_learner_stop", learner=values["learner"])
        if name == "askwell_review_next":
            values["times"][0] = 1
        return values

    def status(self, name, arguments):
        try:
            self.invoke(name, arguments)
        except Failure as failure:
            return failure.status
        return 0

    def test_a_null_in_each_pointer(self):
        for function in CALLABLE:
            for parameter in (each for each in function.parameters if "*" in each.type):
                with self.subTest(function=function.name, null=parameter.name):
                    self.check_null(function, parameter)
                self.free_unshared()

    def free_unshared(self):
        for entry in [each for each in self.live if each[1] not in self.shared.values()]:
            self.free(entry)

    def check_null(self, function, parameter):
        arguments = self.arguments(function.name) | {parameter.name: None}
        if function.result != "askwell_status":
            result = contents(self.invoke(function.name, arguments))
            if parameter == function.parameters[0]:
                self.assertFalse(any(result.values()) if isinstance(result, dict) else result)
            return
        optional = ALWAYS_OPTIONAL | OPTIONAL.get(function.name, set())
        if parameter.name in optional and parameter.type != "askwell_cancellation**":
            self.invoke(function.name, arguments)
        elif parameter.type.endswith("_options*"):
            self.assertIn(self.status(function.name, arguments), (0, INVALID_ARGUMENT, NOT_FOUND))
        else:
            made = handle_made_by(function)
            output = arguments[made.name] if made else None
            if output:
                output[0] = 1
            with self.assertRaisesRegex(Failure, "is null") as raised:
                self.invoke(function.name, arguments)
            self.assertEqual(raised.exception.status, INVALID_ARGUMENT)
            self.assertFalse(output and output[0])

    def uses_of_sized_structs(self, const):
        """A function and its parameter for each struct that callers give, or are given."""
        uses = {}
        for function in CALLABLE:
            for each in function.parameters:
                struct = HEADER.structs.get(base_of(each.type))
                if struct and struct.sized and each.type.startswith("const") == const:
                    uses.setdefault(struct.name, (function.name, each.name))
        return uses.items()

    def call_with(self, function, parameter, struct, content, size):
        """Passes a heap block of exactly `content`. Gives the status and the block's bytes."""
        block = HEAP.malloc(len(content))
        ctypes.memmove(block, content, len(content))
        ctypes.c_size_t.from_address(block).value = size
        pointer = ctypes.cast(block, ctypes.POINTER(TYPES[struct]))
        status = self.status(function, self.arguments(function, **{parameter: pointer}))
        after = ctypes.string_at(block, len(content))
        HEAP.free(block)
        self.free_unshared()
        return status, after

    def boundaries(self, struct):
        return [getattr(TYPES[struct], e.name).offset for e in HEADER.structs[struct].fields[1:]]

    def test_options_of_any_age(self):
        # Options are read first, so the training that follows is cut short.
        LIBRARY.askwell_cancellation_cancel(self.handle("askwell_cancellation", const=True))
        for struct, use in self.uses_of_sized_structs(const=True):
            options = self.struct(struct)
            whole = bytes(options)

            def status(content, size, use=use, struct=struct):
                return self.call_with(*use, struct, content, size)[0]

            for size in self.boundaries(struct):
                with self.subTest(struct, size=size):
                    expected = status(whole[:size].ljust(len(whole), b"\0"), len(whole))
                    self.assertEqual(status(whole[:size], size), expected)
                    # With no sanitizer, this shows that what follows is not read.
                    self.assertEqual(
                        status(whole[:size].ljust(len(whole), b"\xff"), size), expected
                    )
            with self.subTest(struct):
                self.assertIn(status(whole + bytes(8), len(whole) + 8), (0, CANCELLED))
                self.assertEqual(status(whole + b"\1" * 8, len(whole) + 8), UNSUPPORTED)
                self.assertEqual(status(whole, 0), INVALID_ARGUMENT)

    def test_results_of_any_age(self):
        for struct, use in self.uses_of_sized_structs(const=False):
            length = ctypes.sizeof(TYPES[struct])
            status, whole = self.call_with(*use, struct, b"\xaa" * length, length)
            self.assertEqual(status, 0)
            self.assertNotIn(b"\xaa" * 4, whole)
            for size in [*self.boundaries(struct), length + 8]:
                for room in {size, length + 8}:
                    with self.subTest(struct, size=size, room=room):
                        status, after = self.call_with(*use, struct, b"\xaa" * room, size)
                        self.assertEqual(status, 0)
                        self.assertEqual(after[8:], whole[8:size].ljust(room - 8, b"\xaa"))
            self.assertEqual(self.call_with(*use, struct, whole, 0)[0], INVALID_ARGUMENT)

    def lent(self, kind, handle):
        """All that the handle lends at index 0."""
        return [
            repr(contents(self.make(each.name, **{each.parameters[0].name: handle})))
            for each in CALLABLE
            if each.ownership == "lends" and base_of(each.parameters[0].type) == kind
        ]

    def test_handles_are_freed_in_any_order(self):
        work = {
            "askwell_assistant": "askwell_assistant_ask",
            "askwell_embedder": "askwell_embedder_embed",
            "askwell_faq": "askwell_faq_ask",
            "askwell_faq_model": "askwell_faq_create",
            "askwell_index": "askwell_searcher_create",
            "askwell_index_builder": "askwell_index_builder_finish",
            "askwell_learner": "askwell_learner_roll_back",
            "askwell_pool": "askwell_pool_ask",
            "askwell_reader": "askwell_reader_ask",
            "askwell_review": "askwell_review_next",
            "askwell_searcher": "askwell_searcher_search",
            "askwell_tokenizer": "askwell_tokenizer_encode",
        }
        for seed in range(8):
            model = self.handle("askwell_model", const=True)
            self.make("askwell_tokenizer_from_model", model=model)
            for kind in HEADER.handles:
                if kind != "askwell_error":
                    self.handle(kind, const=True)
            options = self.struct("askwell_learner_options")
            options.pool = self.handle("askwell_pool", const=True)
            self.make("askwell_learner_create", options=ctypes.pointer(options))
            order = random.Random(seed).sample(self.live, len(self.live))
            self.assertEqual({kind for kind, _ in order}, set(HEADER.handles) - {"askwell_error"})
            expected = {entry: self.lent(*entry) for entry in order}
            # Now only the order's own handles keep each other's parts alive.
            self.shared = {}
            for kind, handle in order:
                with self.subTest(seed=seed, kind=kind):
                    self.assertEqual(self.lent(kind, handle), expected[kind, handle])
                    if kind == "askwell_index_builder":
                        self.make("askwell_index_builder_add_text", builder=handle)
                    if kind in work:
                        first = HEADER.functions[work[kind]].parameters[0].name
                        self.make(work[kind], **{first: handle})
                self.free((kind, handle))
            self.free_from(0)

    def test_a_builder_is_still_cancelled_after_its_cancellation_is_freed(self):
        cancellation = self.handle("askwell_cancellation")
        builder = self.make("askwell_index_builder_create", cancellation=cancellation)
        LIBRARY.askwell_cancellation_cancel(cancellation)
        self.free(("askwell_cancellation", cancellation))
        self.handle("askwell_cancellation")  # It would take the freed memory.
        with self.assertRaisesRegex(Failure, "cancelled"):
            self.make("askwell_index_builder_add_text", builder=builder)
            self.make("askwell_index_builder_finish", builder=builder)
