"""Builds the executable with `make` for pip, and puts it in the package."""

from __future__ import annotations

import os
import subprocess
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        if subprocess.run(["make", jobs, "binary"], cwd=self.root).returncode:
            raise RuntimeError("make failed; docs/install.md lists the packages that it needs")
        install = ["install", "-D", "build/ksweep", "python/ksweep/bin/ksweep"]
        subprocess.run(install, cwd=self.root, check=True)
        subprocess.run(["strip", "--strip-debug", install[-1]], cwd=self.root, check=True)
        platform = sysconfig.get_platform().replace("-", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
