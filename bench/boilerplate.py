#!/usr/bin/env python3
"""Accuracy from 10 labels a class when texts carry boilerplate: boilerplate.py SET_DIR... [--keep]

SET_DIR is as for few_labels.py. Figures are percent, as means over the sets, of one fixed draw.
The first four kinds of noise fall on two thirds of all texts; `replies` adds a quarter as many unlabeled rows.
`textem` comes from PATH.
"""

import argparse
import copy
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from few_labels import Task, textem

NAMES = "Anna Boris Chen Dora Emil Farah Gus Hana Ivan Jo Karl Lena Mo Nina Omar Pia Raj Sara Tom Uma".split()
BANNERS = (
    "ACHTUNG: Diese Nachricht stammt von einem externen Absender. Öffnen Sie keine unbekannten Anhänge. ",
    "Внимание: это письмо пришло извне, не открывайте вложения от неизвестных отправителей. ",
    "本邮件及其附件含有保密信息，仅限于发送给上面地址中列出的个人或群组。",
)


def signature(task: Task, author: int) -> str:
    """The same 10 to 24 words for an author each time, each from another text."""
    own = random.Random(author)
    return " ".join(own.choice(text.split() or [""]) for text in own.choices(task.texts, k=own.randrange(10, 25)))


def named(_: Task, text: str) -> str:
    name, phone = " ".join(random.choices(NAMES, k=2)), random.randrange(10**6)
    return f"{text}\nBest wishes, {name}, customer care team at Northwind Traders, phone {phone}, open all week"


def reply() -> str:
    name, case = random.choice(NAMES), random.randrange(10**5)
    long = f"Hola {name}, hemos recibido su solicitud {case} y le responderemos lo antes posible."
    return random.choice([long, "Message received, thank you"])


NOISE: dict[str, Callable[[Task, str], str]] = {
    "short": lambda _, text: text + random.choice(["\nSent from my tablet", " Posted via the mobile app"]),
    "banners": lambda _, text: random.choice(BANNERS) + text,
    "names": named,
    "signatures": lambda task, text: f"{text}\n-- \n{signature(task, random.randrange(len(task.texts) // 18))}",
}


def accuracy(clean: Task, kind: str, flags: list[str]) -> float:
    random.seed(0)
    task, labeled = copy.copy(clean), clean.labeled("10", 0)
    if kind in NOISE:
        task.texts, task.test_texts = (
            [NOISE[kind](clean, text) if random.random() < 2 / 3 else text for text in texts]
            for texts in (clean.texts, clean.test_texts)
        )
    elif kind == "replies":
        task.texts = clean.texts + [reply() for _ in range(len(labeled) // 4)]
        labeled = np.pad(labeled, (0, len(labeled) // 4))
    return textem(task, labeled, *flags).accuracy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--keep", action="store_true", help="fit with --keep-boilerplate")
    args = parser.parse_args()
    tasks, flags = [Task(folder) for folder in args.folders], ["--keep-boilerplate"] * args.keep
    for kind in ("clean", *NOISE, "replies"):
        print(f"{kind:12}{np.mean([accuracy(task, kind, flags) for task in tasks]):5.1f}", flush=True)
