"""Builds the libraries in fakes/, which stand in for vendors' drivers, and finds CUDA."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from driver import ROOT

FAKES = ROOT / "tests/support/fakes"


def build_library(path: Path, source: Path, *flags: object) -> Path:
    """Builds it unless it is there. A test in another process never sees half of it."""
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        partial = f"{path}.{os.getpid()}"
        compiler = "c++" if source.suffix == ".cpp" else "cc"
        command = [compiler, "-shared", "-fPIC", "-o", partial, source, *map(str, flags)]
        subprocess.run(command, check=True)
        os.replace(partial, path)
    return path


def cuda_toolkit(is_under_test: bool = True) -> tuple[Path, int]:
    """Its folder and its version, such as 12090 for 12.9. Skips the test if there is none.

    The stand-in driver needs the headers of CUDA 12, so it prefers the toolkit on the path."""
    nvcc = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc")
    homes = [Path(os.environ.get("CUDA_HOME", "/absent")), nvcc.resolve().parents[1]]
    for home in homes if is_under_test else reversed(homes):
        for header in [*home.glob("include/cuda.h"), *home.glob("targets/*/include/cuda.h")]:
            version = re.search(r"#define CUDA_VERSION (\d+)", header.read_text())[1]
            return header.parents[1], int(version)
    pytest.skip("needs the CUDA Toolkit")


def unoptimised_case(name: str, cases: Path, folder: Path) -> Path:
    """A copy of a case whose CUDA kernels compile in half the time, for tests that run no cubin."""
    path = shutil.copytree(cases, folder / "cases") / f"{name}.yaml"
    if cuda_toolkit()[1] >= 12090 and "\nflags:" not in path.read_text():
        path.write_text("flags: {cuda: [-Ofc=max]}\n" + path.read_text())
    return path


def build_nvidia_driver(folder: Path) -> Path:
    """Returns a folder for $LD_LIBRARY_PATH, with CUDA's driver, CUPTI and NVML."""
    toolkit, version = cuda_toolkit(is_under_test=False)[0], cuda_toolkit()[1]
    includes = [f"-I{toolkit}/include", f"-I{toolkit}/extras/CUPTI/include"]
    includes += [f"-idirafter{each}" for each in ROOT.glob("runner/backend/cuda/stand-ins")]
    build_library(folder / "libcuda.so.1", FAKES / "cuda.c", *includes)
    build_library(folder / "libnvidia-ml.so.1", FAKES / "nvml.c")
    os.symlink("libcuda.so.1", partial := folder / f"link.{os.getpid()}")
    os.replace(partial, folder / f"libcupti.so.{version // 1000 if version >= 12000 else 11.8}")
    return folder


def build_vulkan_gpu(folder: Path) -> Path:
    """Returns a folder for $LD_LIBRARY_PATH, with a loader that makes lavapipe a GPU."""
    found = subprocess.check_output(["cc", "-print-file-name=libvulkan.so.1"], text=True).strip()
    build_library(folder / "libvulkan.so.1", FAKES / "vulkan.c", f'-DREAL_LOADER="{found}"')
    return folder


def build_cuda_kernels(path: Path, sources: list[Path]) -> Path:
    """The host build of these sources' kernels, for $FAKE_CUDA_KERNELS."""
    if path.exists():
        return path
    text = "".join(source.read_text().replace('#include "portable.h"', "") for source in sources)
    kernels = re.findall(r"^(?:KERNEL|__global__ void) (\w+)\(", text, re.MULTILINE)
    whole = path.with_suffix(f".{os.getpid()}.cpp")
    whole.write_text(text + "".join(f"RUNS_ON_HOST({name})\n" for name in kernels))
    headers = ["-include", FAKES / "cuda_on_host.h", "-include", ROOT / "tests/cases/portable.h"]
    return build_library(path, whole, "-O1", "-w", *headers)
