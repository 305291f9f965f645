"""Which sentences a voice has learned from, so that no score passes them off as held out."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hwtts.synthesis.voices.file import VoiceFile, damaged


class SentenceWithId(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...


@dataclass(frozen=True)
class SeenSentences:
    """The ids, in this corpus, of the sentences that a voice has met."""

    train: frozenset[str]
    validation: frozenset[str]
    test: frozenset[str]
    inherited: frozenset[str]  # A voice that it was started from was trained on them.

    @classmethod
    def of(cls, voice: VoiceFile, sentences: Sequence[SentenceWithId]) -> "SeenSentences":
        digests = {sentence.id: text_digest(sentence.text) for sentence in sentences}
        try:
            provenance = voice.provenance
            own, inherited = provenance["sentences"], frozenset[str]()
            while provenance := provenance["started_from"]:
                inherited |= _matching_ids(provenance["sentences"]["train"], digests)
            test = frozenset(id_ for id_, digest in digests.items() if own["test"].get(id_) == digest)
            return cls(
                _matching_ids(own["train"], digests),
                _matching_ids(own["validation"], digests),
                test,
                inherited,
            )
        except (AttributeError, KeyError, TypeError):
            raise damaged(voice.path) from None

    def warnings(self, name: str, scored: Sequence[str]) -> list[str]:
        kinds = {
            "was trained on {}, so its scores flatter it": self.train,
            "had its best epoch chosen on {}": self.validation,
            "was started from a voice that was trained on the text of {}": self.inherited - self.train,
        }
        return [
            f"{name} {wording.format(f'{count} of these {len(scored)} sentences')}."
            for wording, ids in kinds.items()
            if (count := len(ids.intersection(scored)))
        ]


def seen_warnings(voice: VoiceFile, scored: Sequence[SentenceWithId]) -> list[str]:
    return SeenSentences.of(voice, scored).warnings(voice.path.name, [each.id for each in scored])


def _matching_ids(stored: Mapping[str, Any], digests: Mapping[str, str]) -> frozenset[str]:
    """By text, since clips get renamed. In the voice's own corpus by id too, since transcripts get edited."""
    texts = set(stored.values())
    is_own_corpus = any(stored.get(id_) == digest for id_, digest in digests.items())
    return frozenset(
        id_ for id_, digest in digests.items() if digest in texts or (is_own_corpus and id_ in stored)
    )


def text_digest(text: str) -> str:
    """Recognises a sentence under another name, without putting the speaker's words in the voice."""
    return hashlib.sha256("".join(filter(str.isalnum, text.casefold())).encode()).hexdigest()[:10]
