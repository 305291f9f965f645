import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper
from scipy import signal

from hwtts import HwttsError, Voice
from hwtts.frontend.pipeline import Frontend
from hwtts.synthesis.engine import sessions
from hwtts.synthesis.engine.networks import Networks
from hwtts.synthesis.voices.bundled import bundled_voices
from hwtts.synthesis.voices.file import read_voice
from hwtts.synthesis.voices.graph_check import check_graph
from hwtts.training.alignment.model import Aligner
from hwtts.training.fitting.networks import TorchNetworks
from hwtts.training.fitting.plan import Request, plan
from hwtts.vocoder.world_libraries import pyworld

STORED = sorted(Path(__file__).with_name("stored").glob("format-*.voice"))
SENTENCE = "Is it the same voice, after all these years?"
# As the release that wrote each voice spoke it: the seconds, the octaves from 125 Hz in each third in dB, and
# the pitch in each fifth.
AS_RELEASED = {
    "format-1": (
        2.99,
        [
            [-44.5, -54.9, -59.1, -78.3, -74.7, -71.4],
            [-52.2, -60.4, -52.8, -64.5, -79.0, -69.5],
            [-45.7, -54.9, -54.9, -66.6, -76.4, -72.7],
        ],
        [201, 186, 179, 182, 196],
    ),
    "format-2": (
        2.78,
        [
            [-44.6, -49.9, -59.2, -73.3, -76.0, -73.0],
            [-57.8, -61.6, -62.7, -67.6, -78.0, -79.9],
            [-47.2, -52.5, -61.3, -72.5, -76.2, -80.3],
        ],
        [236, 185, 201, 211, 162],
    ),
}


def altered(tmp_path, member, change, source=STORED[-1], compression=zipfile.ZIP_STORED):
    with (
        zipfile.ZipFile(source) as original,
        zipfile.ZipFile(tmp_path / "v.voice", "w", compression) as target,
    ):
        for name in original.namelist():
            target.writestr(name, change(original.read(name)) if name == member else original.read(name))
    return tmp_path / "v.voice"


def with_value(path, value):
    def change(data):
        stored = place = json.loads(data)
        *outer, last = path.split(".")
        for key in outer:
            place = place[key]
        place[last] = value
        return json.dumps(stored)

    return change


def with_nodes(*nodes, **constants):
    def change(data):
        model = onnx.load_from_string(data)
        last = model.graph.output[0].name
        model.graph.node[-1].output[0] = "seconds"
        model.graph.node.extend([*nodes, helper.make_node("Add", ["seconds", "extra"], [last])])
        model.graph.initializer.extend(onnx.numpy_helper.from_array(v, name) for name, v in constants.items())
        return model.SerializeToString()

    return change


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_voice_of_every_released_format_opens_whole(path):
    voice = read_voice(path)
    assert len(voice.description.phone_features + voice.description.frame_features) == 382
    assert voice.provenance["sentences"]["train"]
    Aligner.from_arrays(voice.aligner_arrays)
    TorchNetworks.load(voice)
    TorchNetworks.load(voice, first_epoch=True)
    check_graph(voice.graph("acoustic", "cuda"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_voice_keeps_its_spectrum_and_pitch(path):
    speech, (seconds, levels_db, pitch_hz) = Voice.load(path).speak(SENTENCE), AS_RELEASED[path.stem]
    samples = speech.samples.astype(float)
    assert speech.duration == pytest.approx(seconds, abs=0.02)
    for third, expected in zip(np.array_split(samples, 3), levels_db, strict=True):
        hz, power = signal.welch(third, speech.sample_rate, nperseg=512)
        octaves = [power[(hz >= low) & (hz < 2 * low)].mean() for low in 125 * 2 ** np.arange(6)]
        np.testing.assert_allclose(10 * np.log10(octaves), expected, atol=1)
    f0_hz = pyworld.dio(samples, speech.sample_rate, 120, 400)[0]
    np.testing.assert_allclose([np.median(f[f > 0]) for f in np.array_split(f0_hz, 5)], pitch_hz, rtol=0.025)


def test_format_2_names_every_value():
    with zipfile.ZipFile(STORED[1]) as archive:
        stored = json.loads(archive.read("voice.json"))
    assert stored["language"]["tag"] == "en-US"
    assert stored["shapes"]["acoustic"]["stacks"]["mgc"]["width"] > 0
    assert stored["delivery"]["emphasis"]["accent_semitones"] == 2.5
    assert stored["vocoder"]["unvoiced_hz"] == 200


@pytest.mark.parametrize("name", bundled_voices())
def test_a_bundled_voice_passes_the_check_that_it_is_spared(name):
    voice = read_voice(name)
    for network in TorchNetworks.load(voice).by_name():
        check_graph(voice.graph(network, "cpu"))
        check_graph(voice.graph(network, "cuda"))


def test_cudas_graphs_agree_with_the_cpus(monkeypatch):
    monkeypatch.setitem(sessions._PROVIDERS, "cuda", "CPUExecutionProvider")
    words, outputs = Frontend().read_transcript(SENTENCE), []
    for networks in (Networks(read_voice(STORED[-1]), device) for device in ("cpu", "cuda")):
        phones = networks.phone_features(words)
        features = networks.acoustics(phones, np.full((len(phones), 3), 3))
        outputs.append((networks.state_seconds(phones), features.mgc, networks.refinement(features)))
    for integers, floats in zip(*outputs, strict=True):
        assert 0 < np.abs(integers - floats).mean() < 0.1 * floats.std()


def test_a_gpus_lack_of_memory_is_not_called_damage(monkeypatch):
    def fail(*_):
        raise RuntimeError("BFCArena::AllocateRawInternal: Failed to allocate memory for requested buffer")

    monkeypatch.setitem(sessions._PROVIDERS, "cuda", "CPUExecutionProvider")
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", fail)
    with pytest.raises(HwttsError, match="the GPU is out of memory"):
        Voice.load(device="cuda")


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("voice.json", with_value("format_version", 99), "newer hwtts"),
        ("voice.json", with_value("phone_features", ["mood=cheerful"]), "newer hwtts"),
        ("voice.json", with_value("language.tag", "cy-GB"), "newer hwtts"),
        ("voice.json", with_value("phone_features", ["phone=AA"]), "damaged"),
        ("voice.json", with_value("phone_features", []), "damaged"),
        ("voice.json", with_value("shapes.acoustic.stacks", {}), "damaged"),
        ("voice.json", with_value("shapes.acoustic.block.kernel", 4), "damaged"),
        ("voice.json", with_value("delivery.emphasis.lengthening", 10), "damaged"),
        ("voice.json", with_value("audio.sample_rate", 10**9), "damaged"),
        ("voice.json", with_value("delivery.gain", float("nan")), "damaged"),
        ("voice.json", with_value("delivery.pauses", {}), "damaged"),
        ("voice.json", with_value("delivery.pauses.tail_s", "long"), "damaged"),
        ("voice.json", with_value("vocoder.voicing_fade", [0.5, 0.5]), "damaged"),
        ("voice.json", lambda data: data[:-20], "damaged"),
        ("acoustic.weights", lambda data: data[: len(data) // 2], "damaged"),
        ("acoustic.cpu.onnx", lambda _: read_voice(STORED[-1]).graph("duration"), "damaged"),
    ],
)
def test_a_faulty_voice_is_refused_by_name(tmp_path, member, change, message):
    with pytest.raises(HwttsError, match=rf"v\.voice: .*{message}"):
        Voice.load(altered(tmp_path, member, change)).speak("Hello.")


def test_a_voice_that_was_zipped_again_opens(tmp_path):
    path = altered(tmp_path, "", None, compression=zipfile.ZIP_DEFLATED)
    assert Voice.load(path).speak("Hello.").duration > 0.3


def test_pickled_arrays_are_not_loaded(tmp_path):
    pickled = io.BytesIO()
    np.savez(pickled, means=np.array([print], object))
    with pytest.raises(HwttsError, match="damaged"):
        read_voice(altered(tmp_path, "aligner.npz", lambda _: pickled.getvalue())).arrays("aligner")


def test_sizes_are_counted_inside_nested_archives(tmp_path):
    compressed = io.BytesIO()
    np.savez_compressed(compressed, means=np.zeros(30_000_000, np.uint8))
    with pytest.raises(HwttsError, match="may unpack to"):
        read_voice(altered(tmp_path, "aligner.npz", lambda _: compressed.getvalue())).arrays("aligner")


def test_shapes_cannot_ask_for_more_than_the_weights_hold():
    voice = read_voice(STORED[-1])
    shapes = voice.description.shapes
    huge = {name: replace(stack, width=2048, blocks=64) for name, stack in shapes.acoustic.stacks.items()}
    shapes = replace(shapes, acoustic=replace(shapes.acoustic, stacks=huge))
    with pytest.raises(HwttsError, match="damaged"):
        TorchNetworks.load(replace(voice, description=replace(voice.description, shapes=shapes)))


@pytest.mark.parametrize(("source", "member"), [(0, "duration.int8.onnx"), (1, "duration.weights")])
def test_a_graph_cannot_name_another_file(tmp_path, source, member):
    def with_weights_outside(data):
        model = onnx.load_from_string(data)
        tensor = model.graph.initializer[0]
        (tmp_path / "other").write_bytes(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, str(tmp_path / "other"))
        tensor.ClearField("raw_data")
        return model.SerializeToString()

    voice = read_voice(altered(tmp_path, member, with_weights_outside, STORED[source]))
    with pytest.raises(HwttsError, match="damaged"):
        voice.graph("duration")


ZERO = np.zeros(1, np.float32)
ENDLESS = helper.make_graph([], "body", [], [helper.make_tensor_value_info("z", TensorProto.FLOAT, None)])


@pytest.mark.parametrize(
    "node",
    [
        helper.make_node("Loop", ["", "", "zero"], ["extra"], body=ENDLESS),
        helper.make_node("Abs", ["zero"], ["extra"]),
        helper.make_node("Relu", ["zero"], ["extra"], domain="com.microsoft"),
        helper.make_node("Relu", ["zero"], ["extra"], hidden=ENDLESS),
    ],
)
def test_only_the_operators_of_our_export_are_allowed(tmp_path, node):
    allowed = with_nodes(helper.make_node("Relu", ["zero"], ["extra"]), zero=ZERO)
    assert Voice.load(altered(tmp_path, "duration.cpu.onnx", allowed)).speak("Hello.").duration > 0.3
    with pytest.raises(HwttsError, match="damaged"):
        read_voice(altered(tmp_path, "duration.cpu.onnx", with_nodes(node, zero=ZERO))).graph("duration")


def test_a_graph_cannot_fill_the_memory(tmp_path):
    def filling(n_floats):
        nodes = [
            helper.make_node("Expand", ["zero", "size"], ["filled"]),
            helper.make_node("Gather", ["filled", "first"], ["extra"]),
        ]
        change = with_nodes(*nodes, zero=ZERO, size=np.array([n_floats]), first=np.array([0]))
        return altered(tmp_path, "duration.cpu.onnx", change)

    Voice.load(filling(1000))
    with pytest.raises(HwttsError, match="more than the 512 MiB"):
        Voice.load(filling(sessions.MAX_WORKING_BYTES // 3))


@pytest.mark.parametrize(
    "node",
    [
        helper.make_node("Constant", [], ["extra"], value_string="long " * 100),
        helper.make_node(
            "Constant", [], ["extra"], value=TensorProto(data_type=TensorProto.STRING, dims=[9])
        ),
    ],
)
def test_a_graph_holds_no_strings_to_fill_the_memory_with(tmp_path, node):
    with pytest.raises(HwttsError, match="damaged"):
        read_voice(altered(tmp_path, "duration.cpu.onnx", with_nodes(node))).graph("duration")


@pytest.mark.parametrize(
    ("key", "names", "message"),
    [
        ("phone_features", ["mood=cheerful"], "newer hwtts"),
        ("frame_features", ["state=4"], "newer hwtts"),
        ("frame_features", ["state=1"] * 2, "damaged"),
    ],
)
def test_inputs_are_checked_on_opening_so_that_training_is_spared_them_too(tmp_path, key, names, message):
    with pytest.raises(HwttsError, match=message):
        read_voice(altered(tmp_path, "voice.json", with_value(key, names)))


def test_the_provenance_has_a_limit_of_its_own(tmp_path):
    voice = read_voice(altered(tmp_path, "provenance.json", lambda data: data + b" " * (16 << 20)))
    with pytest.raises(HwttsError, match="damaged"):
        voice.provenance.get("corpus")


def test_a_starting_voice_with_a_broken_provenance_is_refused_before_any_work(tmp_path):
    start = altered(tmp_path, "provenance.json", with_value("sentences", 7))
    with pytest.raises(HwttsError, match=r"v\.voice: .*damaged"):
        plan(Request(tmp_path / "corpus", start=str(start)))


def test_a_voice_cannot_make_a_sentence_last_for_hours(tmp_path):
    def slowest(data):
        data = with_value("delivery.duration_scale", 10)(data)
        return with_value("audio.frame_period_ms", 1)(data)

    with pytest.raises(HwttsError, match="damaged"):
        Voice.load(altered(tmp_path, "voice.json", slowest)).speak("internationalization " * 12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("network", "index", "operator", "operand"),
    [
        ("acoustic", 0, "Mul", 1e6),
        ("acoustic", 0, "Mul", 1e36),
        ("acoustic", 1, "Mul", np.nan),
        ("refiner", 0, "Add", 1e3),
        ("duration", 0, "Cast", TensorProto.STRING),
        ("acoustic", 0, "Cast", TensorProto.INT64),
    ],
)
def test_outputs_that_are_no_speech_are_refused(tmp_path, network, index, operator, operand):
    def change(data):
        model = onnx.load_from_string(data)
        output = model.graph.output[index]
        if operator == "Cast":
            model.graph.node.append(helper.make_node("Cast", [output.name], ["odd"], to=operand))
            output.type.tensor_type.elem_type = operand
        else:
            model.graph.node.append(helper.make_node(operator, [output.name, "operand"], ["odd"]))
            model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(operand), "operand"))
        output.name = "odd"
        return model.SerializeToString()

    with pytest.raises(HwttsError, match="damaged"):
        Voice.load(altered(tmp_path, f"{network}.cpu.onnx", change)).speak("Hello.")


@pytest.mark.parametrize("change", [lambda data: data[:-9], lambda data: data + b"\x42\x01\xff"])
def test_training_refuses_broken_weights_by_name(tmp_path, change):
    with pytest.raises(HwttsError, match=r"v\.voice: .*damaged"):
        TorchNetworks.load(read_voice(altered(tmp_path, "acoustic.weights", change)))
