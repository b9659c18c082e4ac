"""Runs kernel experiments with ksweep, and reads their results."""

from pathlib import Path

from .command import Error
from .results import Results, load
from .running import run

EXPERIMENTS = Path(__file__).with_name("experiments")

__all__ = ["EXPERIMENTS", "Error", "Results", "load", "run"]
