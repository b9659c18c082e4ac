"""A kernel whose only result is its returned value still runs."""

import pytest


@pytest.mark.parametrize(("name", "kind"), [("far.c", ""), ("far.c", "inline"), ("far.cpp", "")])
def test_a_returned_value_is_computed(ksweep, name, kind):
    """The read faults, unless the compiler has removed it."""
    ksweep.write(name, kind + " float far(float *src, float *dst, int n) { return src[1L << 50]; }")
    path = ksweep.experiment(f"source: {name}\nreference: ~")
    assert ksweep.run(path, "--restarts", 1, status=1).row(status="crashed")
