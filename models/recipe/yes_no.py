"""Usage: yes_no.py OUT DATA...

Writes yes/no dialogues in QuAC's format. DoQA's own labels are too few and too noisy to teach
which of the two an answer means. These come from frames, and from DATA's sentences as questions.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from frames import FRAMES, OPPOSITES, PLACES

FRAME_DIALOGUES, SENTENCES_A_FILE = 750, 600
STATEMENT = re.compile(
    r"(?P<subject>(?:You|It|They|The|A|An|This|These|Most) ?(?:[\w-]+ ){0,4}?)"
    r"(?P<verb>is|are|was|were|can|should|will|could|would)(?P<denial> not| never|n't|not)? "
    r"(?P<rest>(?:[\w'-]+ ){1,11}[\w'-]+)[.,]"
)
ANTONYMS = {a: b for pair in OPPOSITES.split("|") for a, b in (pair.split(), pair.split()[::-1])}
generator = random.Random(1)


@dataclass(frozen=True)
class Turn:
    question: str
    answer: str  # Empty if the passage has none.
    yes_no: str
    fact: str = ""  # The text that holds the answer, if that is not all of it.


Dialogue = tuple[list[str], list[Turn]]


def pick(choices: str) -> str:
    return generator.choice(choices.split("|"))


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def as_question(text: str) -> str:
    opening = pick("||||||and |so |ok, ")
    return capitalised(opening + text) + "?" if generator.random() < 0.8 else opening + text


def from_frames(padding: list[str]) -> Dialogue:
    sentences, turns = generator.sample(padding, generator.randint(0, 2)), []
    place = pick(PLACES)
    for number, frame in enumerate(generator.sample(FRAMES, 5)):
        x, z = generator.sample(frame.fillers.split("|"), 2)
        true = generator.random() < 0.5
        fact = capitalised(pick(frame.true if true else frame.false).format(x=x, z=z, p=place))
        asks, label = frame.asks, "y" if true else "n"
        if frame.opposite_asks and generator.random() < 0.3:
            asks, label = frame.opposite_asks, "n" if true else "y"
        answer = fact
        if frame.open_asks and (not frame.asks or generator.random() < 0.6):
            asks, label, answer = frame.open_asks, "x", x if true else z
            answer = answer if answer in fact else capitalised(answer)
        question = as_question(pick(asks).format(x=x, p=place))
        if number == 0:
            turns += [Turn(question, "", "x")] * (generator.random() < 0.6)
            continue
        sentences.append(fact + ".")
        turns += [Turn(question, answer, label, fact)] * (number < 4)
    generator.shuffle(sentences)
    generator.shuffle(turns)
    return sentences, turns


def from_sentence(sentences: list[str], index: int) -> Dialogue | None:
    """Asks about a real sentence, which it may first deny, or which the question may contradict."""
    if not (match := STATEMENT.match(sentences[index])):
        return None
    subject, verb, denial, rest = match.group("subject", "verb", "denial", "rest")
    if not subject.endswith(" ") or re.search(
        r"\b(not|no|never|if|but|or|that|which)\b", subject + rest
    ):
        return None
    fact, true = match.group()[:-1], not denial
    words = rest.split()
    changeable = [i for i, word in enumerate(words) if word in ANTONYMS or word.isdecimal()]
    if true and changeable and generator.random() < 0.6:
        i = generator.choice(changeable)
        words[i] = ANTONYMS.get(words[i]) or str(int(words[i]) + generator.randint(1, 9))
        true = False
    elif true and generator.random() < 0.35:
        fact, true = f"{subject}{verb} {pick('not|not|never')} {rest}", False
    asker = (
        "I "
        if subject == "You " and verb not in ("are", "were")
        else subject[0].lower() + subject[1:]
    )
    stated = fact + sentences[index][match.end() - 1 :]
    passage = [*sentences[max(index - 1, 0) : index], stated, *sentences[index + 1 : index + 2]]
    return passage, [
        Turn(as_question(f"{verb} {asker}{' '.join(words)}"), fact, "y" if true else "n")
    ]


def read_sentences(path: Path) -> list[list[str]]:
    data = json.loads(gzip.decompress(path.read_bytes()))["data"]
    texts = (p["context"].removesuffix(" CANNOTANSWER") for a in data for p in a["paragraphs"])
    return [re.split(r"(?<=[.?!]) *(?=[A-Z][a-z ])", text) for text in dict.fromkeys(texts)]


def dialogues(paths: list[Path]) -> Iterator[Dialogue]:
    padding = []
    for passages in map(read_sentences, paths):
        padding += [text for passage in passages for text in passage if 30 < len(text) < 100]
        made = [d for p in passages for i in range(len(p)) if (d := from_sentence(p, i))]
        yield from generator.sample(made, min(len(made), SENTENCES_A_FILE))
    for _ in range(FRAME_DIALOGUES):
        yield from_frames(padding)


def to_paragraph(number: int, dialogue: Dialogue) -> object:
    context = " ".join([*dialogue[0], "CANNOTANSWER"])
    texts = [turn.answer or "CANNOTANSWER" for turn in dialogue[1]]
    questions = [
        {
            "id": f"{number}_q#{i}",
            "question": turn.question,
            "answers": [
                {"text": text, "answer_start": context.index(text, context.index(turn.fact))}
            ],
            "yesno": turn.yes_no,
        }
        for i, (turn, text) in enumerate(zip(dialogue[1], texts, strict=True))
    ]
    return {"context": context, "qas": questions}


def main() -> None:
    out, *sources = map(Path, sys.argv[1:])
    paragraphs = [to_paragraph(i, dialogue) for i, dialogue in enumerate(dialogues(sources))]
    out.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))


main()
