"""What transcribers write for sounds that are not words: [sigh], <breath>, (coughs)."""

import re

_MARKED = re.compile(
    r"\[[^\[\]]{1,60}\]|<[^<>\s][^<>]{0,60}>|\{[^{}]{1,60}\}|\(\([^()]*\)\)|\([^()]{1,60}\)"
    r"|\*[^*\s][^*]{0,60}\*|\+\+\w+\+\+|!SIL\b"
)
_SOUND = re.compile(
    r"(?:sigh|breath|breathe|cough|laugh|chuckl|giggl|sniff|sniffl|sneez|snort|gasp|groan|grunt|moan|yawn|sob"
    r"|cry|cri|gulp|swallow|hiccup|burp|inhal|exhal|whisper|whistl|hum|pant|smack|lipsmack|click|tsk|paus|clap"
    r"|cheer|knock|ring|beep|slam|bark|rustl|stutter|scoff)(?:e|e?s|[bmp]?ing|[bmp]?ed)?"
    r"|laughter|applause|throat|noises?|music|silence|sil|static"
)
# Other words of such a tag: "clears his throat", "long pause", "laughs softly".
_AROUND_A_SOUND = re.compile(
    r"\w+ly|a|his|her|their|clear(?:s|ed|ing)?|deep|long|short|brief|heavy|loud|soft|sharp|nervous|in|out|takes"
    r"|background|audience|crowd|lips?|mouth|tongue|door|phone|dog|paper|play(?:s|ing)"
)
_LOST_SPEECH = re.compile(
    r"unk|oov|inaudible|unintelligible|indistinct|unclear|crosstalk|foreign|spoken noise|xxx"
)
# What an editor adds in square brackets, and fillers. A reader says them.
_SAID_IN_BRACKETS = re.compile(
    r"i|you|he|she|it|we|they|him|her|them|his|its|an?|the|and|of|to|is|was|u[hm]|er"
)


def without_sound_tags(text: str) -> tuple[str, list[str]]:
    """The text and the tags that were taken out. A spoken parenthesis stays."""
    tags = []

    def kept(match: re.Match[str]) -> str:
        if not _is_tag(match[0]):
            return match[0]
        tags.append(match[0])
        return " "

    bare = " ".join(_MARKED.sub(kept, text).split())
    return (re.sub(r" (?=[.,;:?!](?: |$))", "", bare) if tags else bare), tags


def hides_speech(tag: str) -> bool:
    """Whether it stands for words that the transcriber could not make out."""
    words = _words(tag)
    return bool(_LOST_SPEECH.fullmatch(" ".join(words))) or (not words and tag.startswith(("((", "[?")))


def _is_tag(marked: str) -> bool:
    words = _words(marked)
    others = [word for word in words if not _SOUND.fullmatch(word)]
    names_a_sound = len(others) < len(words)
    if hides_speech(marked):
        return True
    if marked.startswith(("(", "*")):
        return names_a_sound and all(map(_AROUND_A_SOUND.fullmatch, others))
    if " " not in marked[1:-1].strip():
        return not _SAID_IN_BRACKETS.fullmatch(" ".join(words))
    return names_a_sound and len(words) <= 4


def _words(marked: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", marked.casefold())
