import re
import shutil
import subprocess

import pytest

from hwtts.frontend.features.labels import hts_labels
from hwtts.frontend.pipeline import Frontend
from hwtts.frontend.utterance import Sentence

# The layout in HTS's lab_format, with "@" in field H as Festival and Merlin have it.
LAYOUT = (
    "p1^p2-p3+p4=p5@p6_p7/A:a1_a2_a3/B:b1-b2-b3@b4-b5&b6-b7#b8-b9$b10-b11!b12-b13;b14-b15|b16/C:c1+c2+c3"
    "/D:d1_d2/E:e1+e2@e3+e4&e5+e6#e7+e8/F:f1_f2/G:g1_g2/H:h1=h2@h3=h4|h5/I:i1=i2/J:j1+j2-j3"
)
LABEL = re.compile(re.sub(r"[a-z]\d+", r"(?P<\g<0>>[a-z]+|\\d+|[LH]-[LH]%)", re.escape(LAYOUT)))


def fields(text):
    (sentence,) = Frontend().read(text)
    return [LABEL.fullmatch(label).groupdict() for label in hts_labels(sentence)]


def test_a_label_worked_out_by_hand():
    (sentence,) = Frontend().read("The yellow cat sat, smiling.")
    labels = hts_labels(sentence)
    assert labels[5] == (
        "y^eh-l+ow=k@1_2/A:1_1_2/B:0-0-2@2-1&3-3#2-3$2-3!1-1;1-1|ow/C:1+1+3"
        "/D:det_1/E:content+2@2+3&0+2#0+1/F:content_1/G:0_0/H:5=4@1=2|L-H%/I:2=1/J:7+5-2"
    )
    assert labels[13] == (
        "ae^t-pau+s=m@x_x/A:1_1_3/B:x-x-x@x-x&x-x#x-x$x-x!x-x;x-x|x/C:1+1+3"
        "/D:content_1/E:x+x@x+x&x+x#x+x/F:content_2/G:5_4/H:x=x@1=2|0/I:2=1/J:7+5-2"
    )


def test_a_question_rises_unless_it_starts_with_a_question_word():
    assert fields("Is it late?")[1]["h5"] == "H-H%"
    assert fields("Why is it late?")[1]["h5"] == "L-L%"


def test_a_word_without_a_vowel_and_a_sentence_without_words():
    assert fields("Shh.")[1]["b16"] == "novowel"
    assert hts_labels(Sentence(())) == []


@pytest.mark.parametrize(
    ("text", "flags"), [("Hi. Go.\n\n...\nStop.\n", []), ("<speak>Hi. Go.\n\nStop.</speak>\n", ["--ssml"])]
)
def test_every_line_of_a_label_file_is_a_label(hwtts, text, flags):
    """nnmnkwii refuses a file with any other line, even an empty one."""
    lines = hwtts("text", "--show", "labels", *flags, input=text).stdout.splitlines()
    assert all(map(LABEL.fullmatch, lines))
    assert sum(line.startswith("x^x-pau") for line in lines) == 3


def test_the_fields_agree_with_festivals(tmp_path):
    text = "The cat sat on a mat, and the dog was happy."
    script = (
        f"""(voice_cmu_us_slt_arctic_hts) (hts_dump_feats (SynthText "{text}") hts_feats_list "out.lab")"""
    )
    (tmp_path / "dump.scm").write_text(script)
    if (
        not shutil.which("festival")
        or subprocess.run(["festival", "-b", "dump.scm"], cwd=tmp_path).returncode
    ):
        pytest.skip("needs Festival with the voice cmu_us_slt_arctic_hts")
    labels = (tmp_path / "out.lab").read_text().split()[2::3]
    # Stress and accents are each frontend's own prediction, and so is the vowel of a weak word.
    own = {
        "p1",
        "p2",
        "p3",
        "p4",
        "p5",
        "a1",
        "a2",
        "b1",
        "b2",
        "c1",
        "c2",
        "h5",
        *(f"b{n}" for n in range(8, 17)),
    }
    for ours, label in zip(fields(text), labels, strict=True):
        theirs = LABEL.fullmatch(label).groupdict()
        assert {key: ours[key] for key in ours.keys() - own} == {
            key: theirs[key] for key in ours.keys() - own
        }
