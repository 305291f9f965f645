"""Choosing among the bundled voices by language."""

import json

import pytest

from hwtts import HwttsError, Voice
from hwtts.frontend.accents import ACCENTS


@pytest.mark.parametrize("accent", ACCENTS)
def test_each_accent_has_a_bundled_voice(accent):
    assert Voice.load(language=accent).language == accent


def test_a_language_chooses_the_voice_and_its_conventions(hwtts, tmp_path):
    times = tmp_path / "times.json"
    hwtts("synth", "3/4/2021", "--language", "en_gb", "-o", tmp_path / "date.wav", "--timestamps", times)
    (word,) = json.loads(times.read_text())
    assert (word["voice"], word["spoken"]) == ("lark", "the third of april twenty twenty one")


def test_ssml_changes_voice_with_its_language():
    speech = Voice.load().speak('<speak>105 <lang xml:lang="en-GB">105</lang></speak>', ssml=True)
    said = [(word.voice, word.spoken) for word in speech.words]
    assert said == [("wren", "one hundred five"), ("lark", "a hundred and five")]


def test_ssml_finds_a_british_man():
    markup = '<speak><voice gender="male" xml:lang="en-GB">Good morning.</voice></speak>'
    assert {word.voice for word in Voice.load().speak(markup, ssml=True).words} == {"rook"}


def test_a_voice_of_another_accent_is_refused():
    with pytest.raises(HwttsError, match="lark speaks en-GB, and not en-US"):
        Voice.load("lark", language="en-US")
