"""A file at each of the manual's limits is read, and one just past it is refused."""

import pytest

MIB = 1 << 20


def lines(form, count):
    return "".join(form.format(i=i, next=i + 1) + "\n" for i in range(count))


def nested(depth, inner="1"):
    return "[" * depth + inner + "]" * depth


def with_buffers(count):
    others = lines("  b{i}: {{type: int, count: 1}}", count - 2)
    return "buffers:\n  src: &a {type: float, count: n}\n  dst: {<<: *a, role: out}\n" + others


# The text for a size, the largest size that is allowed, and a part of the refusal.
LIMITS = {
    "nesting": (lambda n: f"x-a: {nested(n - 1)}", 64, "deeper than 64"),
    "nesting through an alias": (
        lambda n: f"x-a: &a {nested(32)}\nx-b: {nested(n - 33, '*a')}",
        64,
        "deeper than 64",
    ),
    "aliases": (lambda n: f"x-a: &a {'x' * 1022}\nx-b: [{'*a, ' * n}]", 1024, "expands by over"),
    "variants": (lambda n: "variants:\n" + lines("  v{i}:", n), 1000, "1000 variants"),
    "names": (lambda n: "params:\n  n: 1\n" + lines("  p{i}: 1", n - 1), 10_000, "10000 param"),
    "buffers": (with_buffers, 1000, "1000 buffers"),
    "chain": (
        lambda n: "params:\n  n: 1\n" + lines("  p{i}: p{next}", n - 1) + f"  p{n - 1}: 1",
        2000,
        "chain of over 2000",
    ),
    "inherited": (
        lambda n: f"flags: [-D{'x' * 100_000}]\nvariants:\n" + lines("  v{i}:", n),
        20,
        "exceed 4 MiB",
    ),
}


@pytest.mark.parametrize(("text", "most", "refusal"), LIMITS.values(), ids=LIMITS)
def test_a_limit(ksweep, text, most, refusal):
    flags = ["--count", "--backend", "cpu"]
    assert int(ksweep("plan", ksweep.experiment(text(most)), *flags).stdout) > 0
    stderr = ksweep("plan", ksweep.experiment(text(most + 1)), *flags, status=2).stderr
    assert refusal in stderr and stderr.count("error:") == 1


def test_the_size_of_a_file(ksweep):
    path = ksweep.folder / ksweep.experiment()
    path.write_bytes(path.read_bytes().ljust(MIB, b"#"))
    assert ksweep("plan", path, "--count").stdout == "3\n"
    path.write_bytes(path.read_bytes() + b"#")
    for large in (path, "/dev/zero"):
        assert "larger than 1 MiB" in ksweep("plan", large, status=2).stderr
