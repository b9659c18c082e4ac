"""Mistakes in steps are refused with their place, as other mistakes in a file are."""

import pytest
import test_errors

pytestmark = pytest.mark.sanitized


def copy(keys):
    return f"steps: [copy: {keys}]"


def with_buffer(keys, step="kernel: twice"):
    usual = test_errors.with_source_buffer("type: float, count: n")
    return f"{usual}\n  x: {{{keys}}}\nsteps: [{step}]"


# The text, with » before the place of the error, and a pattern for the message and hint.
MISTAKES = [
    ("steps: [»kernal: twice]", "did you mean 'kernel'"),
    ("steps: [»{kernel: twice, call: twice}]", "one of"),
    ("steps: [»{for: {k: [1]}}]", "needs 'steps'"),
    ("steps: »[{for: {k: {from: 1, to: 0}}, steps: [kernel: twice]}]", "no operation"),
    ("steps: [{for: {k: {from: 0, to: »1e9}}, steps: [kernel: twice]}]", "values|times"),
    ("steps: [{for: {k: [1]}, steps: [kernel: twice]}, args: [src, dst, int: »k]]", "'k'"),
    ("steps: [{kernel: twice, stream: »32}]", "31"),
    ("steps: [{kernel: twice, stream: »-1}]", "-1"),
    ("steps: [{kernel: twice, launch: {block: »[32, 64]}}]", "param"),
    ("steps: [{call: twice, launch: {cluster: »2}}]", "no effect"),
    ("launch: {cooperative: »true}\nsteps: [call: twice]", "no effect"),
    ("source: {opencl: twice.c}\nlaunch: {items: n, threads: »256}", "only cpu"),
    ("source: {opencl: twice.c}\nlaunch: {items: n}\nsteps: [launch: {threads: »2}]", "only cpu"),
    ("source: {opencl: twice.c}\nlaunch: {items: n, shared: »1KiB}", "only a CUDA kernel"),
    ("source: {opencl: twice.c}\nlaunch: {items: n}\ncompiler: »gcc", "no effect"),
    ("source: twice.c\ncompiler: »nvcc", "need a CUDA source"),
    ("source: {opencl: twice.c}\nlaunch: {items: n, pin: »spread}", "only cpu"),
    ("source: {opencl: twice.c}\n" + with_buffer("type: int, count: 1, numa: »5"), "only cpu"),
    ("source: {opencl: twice.c}\n" + with_buffer("type: int, count: 1, pages: »huge"), "only cpu"),
    ("check: {source: twice.c, backend: »cuda}", "on the host"),
    ("steps: [args: [»stream, src, dst, int: n]]", "only a call"),
    ("steps: [{call: twice, source: »absent.c}]", "absent.c"),
    ("steps: [{copy: {from: src, to: dst}, »args: [src]}]", "no meaning for a copy"),
    ("steps: [kernel: twice]\nvariants: {a: {kernel: »thrice}}", "steps: ~"),
    ("steps: [args: [src, dst, int»:n]]", "space after the colon"),
    ("reference: {call: twice}\nvariants: {a: {reference: {kernel: »thrice}}}", "steps: ~"),
    ("»call: twice", "top level"),
    ("variants: {a: {kernel: twice, »call: twice}}", "beside"),
    (copy("»{from: src}"), "'to'"),
    (copy("{from: »scr, to: dst}"), "did you mean 'src'"),
    (copy("»{from: dst, to: src}"), "role is in"),
    (copy("»{from: src, to: dst + 1}"), "1001 elements of 'dst'"),
    (copy("»{from: src + 1, to: dst, count: n}"), "1001 elements of 'src'"),
    (copy("{from: src, to: dst, count: »0}"), "0"),
    (copy("{from: src, to: dst, count: 2»^62}"), "overflow"),
    (copy("»{from: src, to: dst, count: 4, width: 2, height: 2}"), "'count'"),
    (copy("»{from: src, to: dst, width: 9, height: 2, to_pitch: 8}"), "pitch"),
    (copy("»{from: src, to: dst, width: 2, height: 3, from_pitch: 500}"), "1002 elements"),
    (copy("»{from: dst, to: dst + 9, count: 10}"), "overlap"),
    (copy("»{from: dst, to: dst + 11, width: 2, height: 2, from_pitch: 10}"), "overlap"),
    (with_buffer("type: int, count: n", "copy: »{from: x, to: dst}"), "convert"),
    (with_buffer("type: float, count: n, placement: host", "args: [»x, dst, int: n]"), "pinned"),
    (with_buffer("type: float, count: n, role: out, symbol: »table"), "role|read"),
]


@pytest.mark.parametrize(("marked", "pattern"), MISTAKES, ids=[text for text, _ in MISTAKES])
def test_a_mistake_in_steps(ksweep, marked, pattern):
    test_errors.test_a_mistake_is_located_and_explained(ksweep, marked, pattern)
