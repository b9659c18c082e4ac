"""How often two runs of the same experiment are said to differ."""

from collections import Counter
from dataclasses import replace

from harness import Harness, Row, Run, parse_csv
from outcome import Failed, Outcome
from sweep import Space


def verdict_of(old: Row, new: Row) -> str:
    """The rule of `ksweep compare`."""
    low = float(new["ci_low_us"]) / float(old["ci_high_us"])
    high = float(new["ci_high_us"]) / float(old["ci_low_us"])
    if low > 1.01:
        return "slower"
    if high < 1 / 1.01:
        return "faster"
    return "same" if low >= 1 / 1.05 and high <= 1.05 else "inconclusive"


def verdicts_of(harness: Harness, outcome: Outcome, old: Run, new: Run) -> list[str]:
    if "compare" in harness.output_of(harness.ksweep, "--help").split():
        table = harness.output_of(harness.ksweep, "compare", old.results, new.results, "--csv")
        return [row["verdict"] for row in parse_csv(table)]
    outcome.note("this ksweep has no compare command; its rule was applied to the results")
    old_rows = {row["case"]: row for row in old.rows}
    return [verdict_of(old_rows[row["case"]], row) for row in new.rows]


def run_twice(
    harness: Harness, outcome: Outcome, backend: str, space: Space, settings: dict, limit: float
) -> None:
    old = space.run(harness, backend, settings)
    new = space.run(harness, backend, settings, caches=old.caches)
    verdicts = Counter(verdicts_of(harness, outcome, old, new))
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
