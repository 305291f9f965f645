"""No test here reaches a real sound device or sound server."""

import miniaudio
import numpy as np
import pytest

from hwtts import HwttsError, Voice
from hwtts.output import playback


def test_every_sample_reaches_the_device_in_order(monkeypatch):
    heard = []

    class Listening(miniaudio.PlaybackDevice):
        def start(self, periods):
            def tapped():
                data = b""
                while True:
                    data = periods.send(20 * (yield data[:2]))  # Twenty times as fast as real time.
                    heard.append(data)

            tap = tapped()
            next(tap)
            super().start(tap)

    monkeypatch.setattr(playback, "BACKENDS", [miniaudio.Backend.NULL])
    monkeypatch.setattr(miniaudio, "PlaybackDevice", Listening)
    voice, text = Voice.load(), "One. Two. Three. Four. Five. Six. Seven."
    voice.play(text)
    assert np.array_equal(np.frombuffer(b"".join(heard), "<i2"), voice.speak(text).pcm)


def test_without_a_device_it_suggests_a_file(monkeypatch, capfd, tmp_path):
    assert miniaudio.Backend.NULL not in playback.BACKENDS
    (tmp_path / "no-devices.conf").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "no-devices.conf"))
    monkeypatch.setattr(playback, "BACKENDS", [miniaudio.Backend.ALSA])
    with pytest.raises(HwttsError, match=r"no sound device.*target="):
        Voice.load().play("Hello.")
    assert not capfd.readouterr().err
