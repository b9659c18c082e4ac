"""A sweep has at most 10 million cases after `where`, and a billion combinations before."""

import pytest

USES_C = "variants: {ignores: {}, uses: {args: [src, dst, int: c]}}"


def axes(*lasts):
    ranges = (f"{name}: {{from: 1, to: {last}}}" for name, last in zip("ABC", lasts, strict=False))
    return f"backend: cpu\ndefines: {{{', '.join(ranges)}}}\n"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (axes(10_000_001), "10 million cases"),
        (axes(4000, 4000), "10 million cases"),
        (axes(1000, 1000, 1000) + "where: [(A + B + C) % 50 == 0]", "10 million cases"),
        (axes(10_000, "A"), "10 million cases"),
        (axes(6_000_000) + "variants: {a: {}, b: {}}", "10 million cases"),
        ("defines: {A: [0, {from: 1, to: 2e7}]}", "10 million cases"),
        (
            axes(9000, 9000) + "params: {n: 1, c: [1, 2]}\nwhere: [c > 0]\n" + USES_C,
            "10 million cases",
        ),
        (axes(1000, 1000, 1000) + "where: [A * 1000 + B <= 11_001]", "10 million cases"),
        (axes(10_000_001) + "params: {n: 1, c: [1, 2]}\nwhere: [c > 0]\n" + USES_C, "10 million"),
        (axes("1e18"), "a billion"),
        (axes(1001, 1000, 1000) + "where: [A + B + C == 3]", "a billion"),
        (axes(100_000, "A") + "where: [A + B == 2]", "a billion"),
    ],
)
def test_past_a_limit(ksweep, text, limit):
    message = ksweep("plan", ksweep.experiment(text), "--count", status=2).stderr
    assert message.startswith("test.yaml:") and limit in message and "search:" in message


@pytest.mark.sanitized
@pytest.mark.parametrize("command", ["plan", "run"])
def test_every_command_refuses(ksweep, command):
    assert "10 million" in ksweep(command, ksweep.experiment(axes(4000, 4000)), status=2).stderr
    assert not (ksweep.folder / "results").exists()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (axes(10_000_001) + "where: [A > 1]", 10_000_000),
        (axes(1000, 1000, 1000) + "where: [A == 7, B < 3]", 2000),
        (axes(9) + "params: {n: 1, c: [1, 2, 3]}\nwhere: [(A + c) % 4 < 2]\n" + USES_C, 9 + 13),
        (axes(9) + "params: {s: [{n: 1, k: 1}, {n: 1, k: 2}, {n: 2, k: 1}]}\nwhere: [A > k]", 16),
        ("backend: cpu\ndefines: {A: [5, {from: 1, to: 7e4}, {from: 69_999, to: 70_001}]}", 70_001),
        ("backend: cpu\ndefines: {A: {from: 1e18, to: 1e18 + 4, step: 2}}", 3),
        ("backend: cpu\ndefines: {A: [2, 3], B: [1, {from: 1, to: A}, A + 0]}", 5),
    ],
)
def test_within_the_limits(ksweep, text, count):
    assert ksweep("plan", ksweep.experiment(text), "--count").stdout == f"{count}\n"


@pytest.mark.sanitized
def test_a_variant_that_is_left_out_may_be_of_any_size(ksweep):
    text = "backend: cpu\nvariants: {small: {}, huge: {defines: {A: {from: 1, to: 1e18}}}}"
    process = ksweep("plan", ksweep.experiment(text), "--count", "--only", "variant == small")
    assert process.stdout == "1\n"
