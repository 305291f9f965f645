import os
from unittest import mock

import pytest

from hwtts.errors import name_options_as_flags, option_name


@pytest.mark.parametrize(
    ("arguments", "flag", "in_python", "in_a_shell"),
    [
        (["max_seconds"], None, "`max_seconds`", "--max-seconds"),
        (["device", "cpu"], None, 'device="cpu"', "--device cpu"),
        (["force", True], None, "force=True", "--force"),
        (["test", 1], None, "test=1", "--test 1"),
        (["frame_period_ms", 5], "--frame-period", "frame_period_ms=5", "--frame-period 5"),
    ],
)
def test_an_option_is_named_as_its_reader_would_type_it(arguments, flag, in_python, in_a_shell):
    assert option_name(*arguments, flag=flag) == in_python
    with mock.patch.dict(os.environ):
        name_options_as_flags()
        assert option_name(*arguments, flag=flag) == in_a_shell
