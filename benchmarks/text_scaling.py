"""How the CPU time of reading text grows with its length, for prose and for hostile input.

python benchmarks/text_scaling.py [--megabytes 1] [--pronounce] [FILE]
"""

import argparse
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from hwtts.files import read_text
from hwtts.frontend.pipeline import Frontend
from hwtts.frontend.reading.reader import read_sentences
from hwtts.frontend.utterance import Sentence

PATTERNS = {
    "plain prose": "The ferry left before dawn, and nobody on the quay saw it go. We waited until noon. ",
    "dense prose": "On Jan. 5, 2021, Dr. Ito paid $4.50 for 2 kg at 9:30 a.m. (see example.com). ",
    "no punctuation": "and so the long day went on ",
    "digits": "1234567890",
    "dots": ".",
    "spaced dots": ". ",
    "brackets": "[",
    "nested brackets": "([{<",
    "open links": "[a](",
    "open tags": "<a ",
    "open comments": "<!-- ",
    "open scripts": "<script>\n",
    "mentioned tags": "<b>a ",
    "undefined labels": "[a][b] ",
    "backticks": "` `` ",
    "asterisks": "*",
    "emphasis": "*a",
    "initials": "a.",
    "hyphenated digits": "1-",
    "one word": "ab",
    "line ends": "\n",
    "short lines": "a\n",
    "another script": "語",
}


def measure(read: Callable[..., Iterable[Sentence]], text: str) -> tuple[float, int]:
    """CPU seconds, and the number of words spoken."""
    start = time.process_time()
    n_words = sum(len(sentence.words) for sentence in read(text, report=lambda _: None))
    return time.process_time() - start, n_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="time this text, and not the patterns")
    parser.add_argument("--megabytes", type=float, default=1.0)
    parser.add_argument("--pronounce", action="store_true", help="find the phones too")
    arguments = parser.parse_args()
    read = Frontend().read if arguments.pronounce else read_sentences
    size = int(arguments.megabytes * 1e6)
    patterns = {arguments.file.name: read_text(arguments.file)} if arguments.file else PATTERNS
    print(f"{'input':20}{'a tenth, s':>12}{'all, s':>10}{'ratio':>8}{'words/s':>10}")
    for name, pattern in patterns.items():
        text = (pattern * (size // len(pattern) + 1))[:size]
        measure(read, text[:2000])  # Loads the rules.
        short_s, _ = measure(read, text[: size // 10])
        long_s, n_words = measure(read, text)
        print(
            f"{name:20}{short_s:12.3f}{long_s:10.2f}{long_s / short_s:8.1f}{n_words / long_s:10.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
