"""Runs each file under cases/ on each backend. expectations.py says how they state outcomes."""

import pytest
from driver import CASES
from expectations import Case

ON_BOTH_BUILDS = {"arguments", "types", "helpers", "wrong-values"}


def case_parameter(path):
    marks = [pytest.mark.both_builds] if path.stem in ON_BOTH_BUILDS else []
    marks += [pytest.mark.alone_on_a_gpu] if path.stem == "unset" else []
    return pytest.param(Case(path), id=path.stem, marks=marks)


@pytest.mark.backends("cuda", "opencl", "vulkan", "cpu")
@pytest.mark.parametrize("case", [case_parameter(path) for path in sorted(CASES.glob("*.yaml"))])
def test_case(ksweep, backend, cases, case):
    results = ksweep.run(cases / f"{case.name}.yaml", *backend.flags, status=None)
    case.check(results, backend.kind)
