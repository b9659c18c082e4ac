"""The sweep in Kernel Tuner, with its defaults and an answer.

Usage: tuner_sweep.py REQUEST OUTPUT, where REQUEST is JSON text and OUTPUT a JSON file to write.
"""

import json
import sys
from pathlib import Path


class HideOptionalImports:
    """Kernel Tuner imports these wherever they are installed, which takes seconds that the sweep
    has no need of."""

    def find_spec(self, name: str, *_: object) -> None:
        if name in ("torch", "cupy"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def find_opencl_device(name: str) -> dict[str, int]:
    import pyopencl

    for platform_index, platform in enumerate(pyopencl.get_platforms()):
        for device_index, device in enumerate(platform.get_devices()):
            if device.name.strip() == name.strip():
                return {"platform": platform_index, "device": device_index}
    sys.exit(f"PyOpenCL has no device named {name}")


def tune(request: dict) -> dict:
    import kernel_tuner
    import numpy

    n, block = request["n"], request["block_name"]
    a = numpy.random.default_rng(1).random(n, dtype=numpy.float32)
    results, facts = kernel_tuner.tune_kernel(
        "scale",
        Path(request["source"]).read_text(),
        n,
        [a, numpy.zeros_like(a), numpy.int32(n)],
        {"U": request["unrolls"], block: request["blocks"]},
        grid_div_x=[block, "U"],
        block_size_names=[block],
        answer=[None, 2 * a, None],
        **(find_opencl_device(request["device"]) if request["backend"] == "opencl" else {}),
    )
    # A wrong answer raises; a case that cannot compile or launch is passed over with a mark.
    verified = [r for r in results if "__error__" not in r and r["verification_time"] > 0]
    return {
        "version": kernel_tuner.__version__,
        "device": facts["device_name"].partition("\0")[0],
        "verified": sum(isinstance(r["time"], float) for r in verified),
        "compile_s": sum(r["compile_time"] for r in verified) / 1e3,
        "verify_s": sum(r["verification_time"] for r in verified) / 1e3,
        "measure_s": sum(r["benchmark_time"] for r in verified) / 1e3,
    }


if __name__ == "__main__":
    sys.meta_path.insert(0, HideOptionalImports())
    Path(sys.argv[2]).write_text(json.dumps(tune(json.loads(sys.argv[1]))))
