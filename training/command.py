"""All of `hwtts train`: plan, fit, report."""

import zipfile
from pathlib import Path

from hwtts.errors import require_extra
from hwtts.files import check_writable, protect_other_kinds
from hwtts.progress import say
from hwtts.synthesis.voices.file import VoiceFile
from hwtts.training.fitting.plan import Job, Request, plan
from hwtts.training.fitting.scores import SCORE_LABELS
from hwtts.training.preparation.prepared import is_prepared
from hwtts.training.seen_sentences import seen_warnings


def train(request: Request, output: Path, device: str = "auto") -> VoiceFile | None:
    """Write the voice, and its report beside it. Under torchrun only the first process gets the voice."""
    require_extra("fit" if is_prepared(request.corpus) else "train", "Training")
    check_writable(output)
    protect_other_kinds(output, ".voice", "a voice", _is_voice)
    from hwtts.training.fitting.hardware import claim_hardware
    from hwtts.training.fitting.train import train_voice
    from hwtts.training.report import write_report

    with claim_hardware(device) as hardware:
        with hardware.leader_first():
            job = plan(request)
        if hardware.is_leader:
            say(_outline(job, hardware.device.type))
        voice = train_voice(job, output, hardware)
    if voice is not None:
        report = output.with_name(f"{output.stem}.report.html")
        write_report(report, voice, job.corpus, job.split)
        say(f"Wrote {output} and {report}.")
        tested = [job.corpus.utterances[index] for index in job.split.test]
        for warning in seen_warnings(voice, tested):
            say(f"About the scores: {warning}")
    return voice


def score_lines(voice: VoiceFile) -> list[str]:
    provenance = voice.provenance
    if not provenance["scores"]:
        return ["No sentences were held out for testing, so there are no scores."]
    return [
        f"Scores on {len(provenance['sentences']['test'])} held-out sentences:",
        *(f"  {SCORE_LABELS[name]:22}{value:8.3f}" for name, value in provenance["scores"].items()),
    ]


def _is_voice(path: Path) -> bool:
    """A book or a document can be a zip file too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "voice.json" in archive.namelist()
    except zipfile.BadZipFile:
        return False


def _outline(job: Job, device: str) -> str:
    start = f"the voice {job.start.path.stem}" if job.start else "scratch"
    n_train, n_validation, n_test = map(len, job.split)
    return (
        f"Training on {n_train} sentences ({job.train_minutes:.1f} minutes) from {start}, on the {device}; "
        f"{n_validation} are for validation and {n_test} for the test."
    )
