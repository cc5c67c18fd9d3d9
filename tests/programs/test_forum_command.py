"""`askwell forum`, on a dump of two questions."""

import json

from harness import ProgramTest

ANSWER = " ".join(["Keep it dry."] * 20)
DUMP = f"""<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" AcceptedAnswerId="3" Score="2" Title="Store tea?" Body="Mine fades." />
  <row Id="2" PostTypeId="1" Score="2" Title="Milk first?" Body="Or last?" />
  <row Id="3" PostTypeId="2" ParentId="1" Score="1" Body="&lt;p&gt;{ANSWER}&lt;/p&gt;"
       OwnerDisplayName="Zoë" ContentLicense="CC BY-SA 4.0" />
</posts>"""


class Forum(ProgramTest):
    def test_it_counts_what_each_rule_removed(self):
        lines = self.run_program("forum", self.write("Posts.xml", DUMP)).stdout.splitlines()
        self.assertEqual([int(line.split()[0]) for line in lines], [2, 1, 0, 0, 0, 0, 1])
        self.assertIn("no accepted answer", lines[1])
        (counts,) = self.records("forum", "Posts.xml")
        self.assertEqual(list(counts.values()), [2, 1, 0, 0, 0, 0, 1])

    def test_it_writes_the_kept_threads_even_from_a_pipe(self):
        self.run_program(
            "forum", "/dev/stdin", "--out", "kept.jsonl", "--site", "tea.example", stdin=DUMP
        )
        self.assertEqual(
            json.loads((self.folder / "kept.jsonl").read_bytes()),
            {
                "id": 1,
                "title": "Store tea?",
                "background": "Mine fades.",
                "text": ANSWER,
                "link": "https://tea.example/a/3",
                "author": "Zoë",
                "licence": "CC BY-SA 4.0",
            },
        )

    def test_a_fault_is_named(self):
        self.fails("forum", saying="DUMP", status=2)
        self.fails("forum", "absent.xml", saying="absent.xml")
        self.fails("forum", self.write("cut.xml", DUMP[:-20]), saying="cut.xml: line 5")
        self.fails("forum", self.write("Users.xml", "<users/>"), saying="<users>")
        self.fails("forum", "cut.xml", "--out", "cut.xml", saying="also an input")
