"""How often two runs of the same experiment are said to differ."""

from collections import Counter
from dataclasses import replace

from harness import Harness, parse_csv
from outcome import Failed, Outcome
from sweep import Space


def run_twice(
    harness: Harness, outcome: Outcome, backend: str, space: Space, settings: dict, limit: float
) -> None:
    old = space.run(harness, backend, settings)
    new = space.run(harness, backend, settings, caches=old.caches)
    table = harness.output_of(harness.ksweep, "compare", old.results, new.results, "--csv")
    verdicts = Counter(row["verdict"] for row in parse_csv(table))
    if verdicts.total() != len(space):
        raise Failed(f"{verdicts.total()} verdicts for {len(space)} cases")
    share = 100 * (verdicts["faster"] + verdicts["slower"]) / len(space)
    outcome.at_most(limit, "called faster or slower", share, "%")
    outcome.note(
        f"{len(space)} cases of {space.n:,} floats on {harness.device(backend)['name']}: "
        + ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
    )


def on_cuda(harness: Harness, outcome: Outcome) -> None:
    run_twice(harness, outcome, "cuda", Space.of(harness, has_block_macro=False), {}, limit=1)


def on_cpu(harness: Harness, outcome: Outcome) -> None:
    space = replace(Space.of(harness, has_block_macro=True), n=65_000)
    run_twice(harness, outcome, "cpu", space, {"cache": "warm"}, limit=5)
