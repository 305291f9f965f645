"""The migration from format 1, whose voices left these values to the code. None of them may change."""

from typing import Any

_PHONES = (
    "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
)


def migrated_description(stored: dict[str, Any], provenance: dict[str, Any]) -> dict[str, Any]:
    delivery, recipe = stored["delivery"], provenance["recipe"]
    strength = delivery["postfilter"]
    return stored | {
        "language": {"tag": "en-US", "phones": _PHONES.split()},
        "sex": None,
        "output_sizes": {"states_per_phone": 3, "mgc": 60, "bap": 25},
        "shapes": {
            "acoustic": recipe["acoustic"], "duration": recipe["duration"], "refiner": None, "phrasing": None,
        },
        "delivery": delivery | {
            "postfilter": {
                "strength": strength,
                "shelf": [[300, -10 * (strength - 1)], [600, 0]],
                "unvoiced_shelf": [[0, -35], [400, 0]],
            },
            "longest_state_s": 0.5,
            "pauses": {
                "lead_s": 0.06, "tail_s": 0.12, "edge_s": 0.05, "damping_nepers": 4.0,
                "after_mark_s": [
                    ["", 0.12], [",", 0.2], ["(", 0.2], [")", 0.2], ["-", 0.25], [":", 0.3], [";", 0.3],
                ],
                "after_other_marks_s": 0.4, "most_words_unphrased": 9,
            },
            "question_rise": {
                "start_semitones": -1.0, "end_semitones": 6.5, "exponent": 1.5,
                "longest_s": 0.7, "onset_s": 0.12,
            },
            "emphasis": {
                "accent_semitones": 2.5, "loudness": 1.15, "lengthening": 1.18,
                "reach_s": 0.12, "glide_s": 0.04,
            },
        },
        "vocoder": {
            "response_s": 0.024, "lead_s": 0.002, "taper_share": 0.5, "high_pass_hz": 50.0,
            "unvoiced_hz": 200.0, "voicing_fade": [0.35, 0.55],
        },
    }  # fmt: skip
