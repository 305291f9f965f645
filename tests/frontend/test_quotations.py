import pytest

from hwtts.frontend.pipeline import Frontend

CASES = [
    ('"Come in," she said, "and sit."', "come in and sit"),
    ("“Stop. Wait here.” He left.", "stop wait here"),
    ('"But—" he began—"no."', "but no"),
    ("\"He said 'go' twice,\" I wrote.", "he said go twice"),
    ('"It cost $5," he said.', "it cost five dollars"),
    ('"One never ends.\n\nTwo is prose.', "one never ends"),
    ('"One goes on.\n\n"Two ends." Three.', "one goes on two ends"),
    ('A 12" record and a 7" one.', ""),
    ("‘Don’t go. The dogs’ bowls are empty,’ she said.", "don't go the dogs bowls are empty"),
    ("The so-called 'experts' were wrong.", "experts"),
    ("'Tis the boys' turn, so get 'em in the '80s.", ""),
    ("It's rock 'n' roll, and James' too.", ""),
]


@pytest.mark.parametrize(("text", "quoted"), CASES)
def test_words_inside_quotation_marks_are_marked(text, quoted):
    read = [word for sentence in Frontend().read(text) for word in sentence.words]
    for words in (read, Frontend().read_transcript(text)):
        assert " ".join(word.text for word in words if word.is_quoted).replace("dogs'", "dogs") == quoted
