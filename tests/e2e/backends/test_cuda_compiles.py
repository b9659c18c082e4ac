"""Every CUDA kernel of the project compiles, which needs the toolkit but no GPU."""

import pytest
from driver import CASES, ROOT
from expectations import Case
from stand_ins import unoptimised_case

EXPERIMENTS = [
    path for path in sorted(ROOT.glob("experiments/*.yaml")) if ".cu" in path.read_text()
]
CUDA_CASES = [path for path in sorted(CASES.glob("*.yaml")) if "cuda" in Case(path).backends]


@pytest.mark.parametrize("path", EXPERIMENTS + CUDA_CASES, ids=lambda path: path.stem)
def test_compiles(ksweep, cases, path):
    flags = ["--backend", "cuda", "--compile", "sm_90"]
    if path in CUDA_CASES:
        case = Case(path)
        broken = case.variants_that_expect("compile_error") + case.variants_always_skipped()
        flags += ["--only", f"variant not in [{', '.join(broken)}]"] if broken else []
        path = unoptimised_case(path.stem, cases, ksweep.folder)
    process = ksweep("plan", path, *flags, status=None)
    if process.returncode == 3:
        pytest.skip(process.stderr)
    assert process.returncode == 0, process.stderr


def test_every_shipped_cuda_source_is_in_an_experiment():
    texts = "".join(path.read_text() for path in EXPERIMENTS)
    sources = [str(source.relative_to(ROOT)) for source in ROOT.glob("kernels/**/*.cu")]
    assert sources and [source for source in sources if source not in texts] == []
