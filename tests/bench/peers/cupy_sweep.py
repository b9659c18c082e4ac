"""The sweep as a loop in CuPy, with one check and seven timed launches for each case.

Usage: cupy_sweep.py REQUEST, where REQUEST is JSON text.
"""

import json
import sys
from pathlib import Path

import cupy

if __name__ == "__main__":
    request = json.loads(sys.argv[1])
    n, text = request["n"], Path(request["source"]).read_text()
    text = text.replace("__global__", 'extern "C" __global__')  # CuPy caches no mangled names
    a = cupy.random.random(n, dtype=cupy.float32)
    b, expected = cupy.empty_like(a), 2 * a
    start, stop = cupy.cuda.Event(), cupy.cuda.Event()
    times = []
    for unroll in request["unrolls"]:
        module = cupy.RawModule(code=text, options=(f"-DU={unroll}",))
        kernel = module.get_function("scale")
        for block in request["blocks"]:
            b.fill(0)
            for _ in range(7):
                start.record()
                kernel((-(-n // (unroll * block)),), (block,), (a, b, cupy.int32(n)))
                stop.record()
                stop.synchronize()
                times.append(cupy.cuda.get_elapsed_time(start, stop))
            assert cupy.allclose(b, expected)
    print(min(times))
