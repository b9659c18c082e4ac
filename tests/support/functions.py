"""A small experiment whose kernel and reference are Python functions."""

import textwrap

EXPERIMENT = """
<<:
  source: k.py
  params: {n: 64}
  buffers:
    a: {type: float, shape: [n, 2 * n]}
    b: {type: float, shape: [n, 2 * n], role: out}
  args: [a]
  reference: {source: right.py, args: [a], arrays: numpy}
  restarts: 2
  spacing: 0
  plots: []
"""


def python_experiment(ksweep, code, keys=""):
    """The right answer is max(a, 0) + 1. `code` follows an import of NumPy, in k.py."""
    ksweep.write("k.py", "import numpy as np\n" + textwrap.dedent(code).lstrip("\n"))
    ksweep.write("right.py", "def right(a):\n    return a.astype('f8').clip(0) + 1")
    return ksweep.write("test.yaml", textwrap.dedent(keys).rstrip() + EXPERIMENT).name


def outcomes(results, key="variant"):
    return {row[key]: (row["status"], row["reason"]) for row in results.rows}
