"""Compares the text that textem reads from a folder of PDFs with pdftotext's, and times both and pypdf.

    python bench/papers.py FOLDER [--no-pypdf]

Needs `textem` and `pdftotext` on PATH. A word is a run of two or more letters, in any case.
"""

import argparse
import csv
import logging
import re
import resource
import subprocess
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

TICKETS = Path(__file__).parent.parent / "examples" / "tickets.csv"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", unicodedata.normalize("NFKC", text).casefold())


def by_textem(folder: Path) -> dict[str, str]:
    """Each file's text, from the columns that a prediction keeps."""
    with tempfile.TemporaryDirectory() as scratch:
        model, table = Path(scratch, "model.textem"), Path(scratch, "texts.csv")
        subprocess.run(["textem", "nb", "fit", TICKETS, "-q", "-o", model], check=True)
        subprocess.run(["textem", "nb", "predict", model, folder, "-q", "-o", table], check=True)
        csv.field_size_limit(1 << 30)
        with table.open(encoding="utf-8-sig", newline="") as rows:
            return {row["id"]: row["text"] for row in csv.DictReader(rows)}


def by_pdftotext(path: Path) -> str:
    return subprocess.run(["pdftotext", "-q", path, "-"], capture_output=True, check=False).stdout.decode(
        errors="replace"
    )


def by_pypdf(path: Path) -> str:
    import pypdf

    logging.disable()
    try:
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    except pypdf.errors.PyPdfError:
        return ""


def on_all_cores(read: Callable[[Path], str], paths: list[Path]) -> list[str]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(read, paths))


def timed(name: str, work: Callable[[], object]) -> None:
    def processor() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.perf_counter(), processor()
    work()
    print(f"{name}: {time.perf_counter() - start:.2f} s, {processor() - used:.2f} s of processor time")


def agreement(name: str, pairs: list[tuple[Counter[str], Counter[str]]]) -> None:
    shared = sum((ours & theirs).total() for ours, theirs in pairs)
    ours, theirs = (sum(pair[side].total() for pair in pairs) for side in (0, 1))
    print(
        f"{name}: {shared / theirs:.2%} of pdftotext's {theirs:,} are read, and it has {shared / ours:.2%} of textem's"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-pypdf", action="store_true")
    arguments = parser.parse_args()
    folder, texts = arguments.folder, by_textem(arguments.folder)
    paths = sorted(folder.rglob("*.pdf"))
    ours = [words(texts.get(path.relative_to(folder).as_posix(), "")) for path in paths]
    both = list(zip(ours, map(words, on_all_cores(by_pdftotext, paths)), strict=True))
    print(f"{len(paths)} files, {len(texts)} read")
    agreement("words", [(Counter(ours), Counter(theirs)) for ours, theirs in both])
    agreement("neighbors", [(neighbors(ours), neighbors(theirs)) for ours, theirs in both])

    count = ["textem", "corpus", "stats", "-q", str(folder)]
    timed("textem, which also counts the words", lambda: subprocess.run(count, capture_output=True, check=True))
    timed("pdftotext", lambda: on_all_cores(by_pdftotext, paths))
    if not arguments.no_pypdf:
        timed("pypdf", lambda: on_all_cores(by_pypdf, paths))


def neighbors(words: list[str]) -> Counter[str]:
    return Counter(map(" ".join, pairwise(words)))


if __name__ == "__main__":
    main()
