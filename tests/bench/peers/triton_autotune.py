"""Tunes the kernel of triton-matmul.yaml with triton.autotune, which checks no output.

Usage: triton_autotune.py SOURCE CONFIGURATIONS, where the second is a list in JSON.
"""

import json
import runpy
import sys

import torch
import triton

SIDE = 4096


def config(defines: dict[str, int]) -> triton.Config:
    options = {name: defines.pop(name) for name in ("num_warps", "num_stages")}
    return triton.Config(defines, **options)


if __name__ == "__main__":
    configs = [config(each) for each in json.loads(sys.argv[2])]
    tuned = triton.autotune(configs, key=[])(runpy.run_path(sys.argv[1])["tiled"])
    a, b, c = (torch.randn(SIDE, SIDE, device="cuda", dtype=torch.bfloat16) for _ in range(3))
    tuned[lambda chosen: (SIDE // chosen["BM"] * (SIDE // chosen["BN"]),)](a, b, c, *[SIDE] * 3)
    torch.cuda.synchronize()
    print(f"triton {triton.__version__} chose {tuned.best_config}")
