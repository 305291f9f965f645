"""A speech recogniser takes a listening test of the bundled voices and the installed peers.

Prints the table in docs/listening-tests.md. Its figures are model-labelled: no person listens.

    python benchmarks/listening.py
    python benchmarks/listening.py --rhyme-only
    python benchmarks/listening.py --list-texts > texts.txt      # then have another system say them, and:
    python benchmarks/listening.py --audio Other=its-clips
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from systems import piper_command, write_lines

from hwtts.evaluation.listening.report import format_estimate, format_panel
from hwtts.progress import say
from hwtts.synthesis.voices.bundled import bundled_voices

# The text follows each command's last option; {wav} is the file to write.
PEERS = {
    "Flite slt": ("flite", "-voice", "slt", "-o", "{wav}", "-t"),
    "eSpeak NG": ("espeak-ng", "-v", "en-us", "-w", "{wav}"),
}
ALL_RHYME_WORDS = ("--rhymes", "300", "--blocks", "1")


def listen(*arguments: object) -> str:
    command = [Path(sys.executable).with_name("hwtts"), "listen", *map(str, arguments)]
    result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode:
        sys.exit(result.returncode)
    return result.stdout


def peer_systems(texts: list[str], scratch: Path) -> list[str]:
    systems = []
    for name, command in PEERS.items():
        if not shutil.which(command[0]):
            say(f"{name} is left out: {command[0]} is not installed.")
            continue
        folder = scratch / command[0]
        folder.mkdir()
        for number, text in enumerate(texts, 1):
            subprocess.run(
                [*(part.format(wav=folder / f"{number}.wav") for part in command), text], check=True
            )
        systems.append(f"{name}={folder}")
    if piper := piper_command():
        lines = write_lines(scratch / "texts.txt", texts)
        subprocess.run([*piper, "-i", lines, "-d", scratch / "piper"], check=True, capture_output=True)
        systems.append(f"Piper={scratch / 'piper'}")
    return systems


def markdown_table(systems: dict[str, dict[str, dict[str, float]]]) -> str:
    measures = list(next(iter(systems.values())))
    rows = [["System (model-labelled)", *map(str.capitalize, measures)], ["---"] * (len(measures) + 1)]
    rows += [[name, *map(format_estimate, scores.values())] for name, scores in systems.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--voice", action="append", help="Instead of the bundled voices. Repeat for each.")
    parser.add_argument("--audio", action="append", default=[], metavar="NAME=FOLDER", help="Another system.")
    parser.add_argument("--no-peers", action="store_true", help="Leave out Flite, eSpeak NG and Piper.")
    parser.add_argument("--rhyme-only", action="store_true", help="Only the rhyme test, with all 300 words.")
    parser.add_argument("--list-texts", action="store_true", help="Print what --audio systems must say.")
    parser.add_argument("--model", help="Another recogniser.")
    options = parser.parse_args()

    material = ALL_RHYME_WORDS if options.rhyme_only else ()
    texts = listen("create", "--list-texts", *material)
    if options.list_texts:
        print(texts, end="")
        return
    with TemporaryDirectory() as scratch:
        test = Path(scratch, "test")
        peers = [] if options.no_peers else peer_systems(texts.splitlines(), Path(scratch))
        systems = [f"--voice={voice}" for voice in options.voice or bundled_voices()]
        systems += [f"--audio={system}" for system in (*peers, *options.audio)]
        listen("create", "-o", test, *systems, *material)
        only = ["--only=rhyme"] if options.rhyme_only else []
        listen("auto", test, *only, *([f"--model={options.model}"] if options.model else []))
        (panel,) = json.loads(listen("score", test, "--json"))["panels"]
    print(format_panel(panel), markdown_table(panel["systems"]), sep="\n\n")


if __name__ == "__main__":
    main()
