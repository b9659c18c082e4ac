"""What the report says unasked: only what the intervals support, and all that is planted."""

import itertools
import math
import random

import pytest
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

GPU = {"backend": "cuda", "name": "Example GPU", "max_block": 1024, "warp": 32}


def along(name, times, **more):
    return [Case({name: value}, time, **more) for value, time in times.items()]


def folding(knee, settings=None, **more):
    sizes = [2**i for i in range(5, 16)]
    return [
        Case({"n": n} | (settings or {}), 100 * max(1, n / knee), problem=n, **more) for n in sizes
    ]


def test_axes_that_matter_are_told_from_those_that_do_not(ksweep):
    cases = [
        Case({"memory": memory, "tile": tile, "pad": pad}, slow * (1 + tile / 10), spread=0.002)
        for memory, slow in (("shared", 100), ("global", 300))
        for tile, pad in itertools.product((0, 2), (0, 1))
    ]
    report = report_on(ksweep, cases)
    assert report.said("axes") == [
        "memory matters: the best case takes 3.0 times as long with global as with shared.",
        "So does tile (20% longer at worst).",
        "pad hardly matters: no other value slows the best case by over 1%.",
    ]
    assert all(
        "So does tile (20% longer at worst)." in report.text(f"report.{kind}")
        for kind in ("md", "html")
    )


def test_an_axis_matters_even_if_another_can_make_up_for_it(ksweep):
    times = {("xy", "wide"): 10, ("yx", "tall"): 10, ("xy", "tall"): 50, ("yx", "wide"): 40}
    cases = [Case({"order": order, "shape": shape}, t) for (order, shape), t in times.items()]
    assert report_on(ksweep, cases).said("axes")[1] == "So does order (4.0 times as long at worst)."


def test_variants_are_compared_at_their_best_on_the_longest_problem(ksweep):
    cases = []
    for n in (1, 100):
        cases.append(Case({"variant": "plain", "n": n}, 6 * n**2, problem=n))
        cases += [Case({"variant": "tiled", "n": n, "tile": t}, t * n, problem=n) for t in (4, 8)]
    assert report_on(ksweep, cases).findings[0] == (
        "cuda, n=100",
        "axes",
        "variant matters: at its best, plain takes 150 times as long as tiled.",
    )


def test_an_axis_that_cannot_change_alone_is_listed_with_the_rest(ksweep):
    times = {(4, 4, 0): 100, (4, 4, 1): 300, (8, 8, 0): 150, (8, 8, 1): 450}
    cases = [Case({"m": m, "k": k, "pad": pad}, time) for (m, k, pad), time in times.items()]
    assert report_on(ksweep, cases).said("axes")[1:] == [
        "So do m (50% longer at worst) and k (50%)."
    ]


def test_problems_of_another_kind_get_a_line_but_other_sizes_do_not(ksweep):
    cases = [
        Case({"variant": variant, "n": n, "order": order, "pad": pad}, time, problem=(variant, n))
        for variant, loss in (("image", 7), ("volume", 10))
        for n, pad in itertools.product((10, 20), (0, 1))
        for order, time in (("straight", n * loss), ("swapped", n * loss**2))
    ]
    assert [(about, said[:44]) for about, _, said in report_on(ksweep, cases).findings] == [
        ("cuda, volume, n=20", "order matters: the best case takes 10 times "),
        ("cuda, volume, n=20", "pad hardly matters: no other value slows the"),
        ("cuda, image, n=20", "order matters: the best case takes 7.0 times"),
    ]


def test_problems_that_no_axis_sets_apart_are_named_by_their_variants(ksweep):
    times = {"naive": 400, "tiled": 200, "memcpy": 100, "copy": 150}
    cases = [Case({"variant": name}, time, problem=time < 200) for name, time in times.items()]
    subjects = [about for about, *_ in report_on(ksweep, cases).findings]
    assert subjects == ["cuda, naive/tiled", "cuda, memcpy/copy"]


def test_wide_intervals_support_nothing_and_one_restart_has_none(ksweep):
    assert not report_on(ksweep, along("tile", {2: 120, 4: 100, 8: 120}, spread=0.2)).findings
    cases = folding(1024, restarts=1) + along("tile", {2: 900, 4: 5000, 8: 9000}, restarts=1)
    assert not report_on(ksweep, cases).findings


def test_an_unfinished_run_shows_only_what_more_cases_cannot_undo(ksweep):
    cases = [Case({"tile": t, "pad": p}, 100 / t) for t in (2, 4, 8) for p in (0, 1)]
    assert len(report_on(ksweep, cases).findings) == 3
    report = report_on(ksweep, [*cases, Case({"tile": 2, "pad": 2}, status="pending")])
    assert [sentence[:12] for *_, sentence in report.findings] == ["tile matters"]


def trials(ksweep, count, restarts, noise, truth):
    """Each device is an experiment of its own: 24 values of an axis, with the times `truth`."""
    generator = random.Random(restarts)
    cases = [
        Case(
            {"device": f"device{trial}", "trial": trial, "step": step},
            truth(step),
            restarts=restarts,
            medians=[math.exp(noise(generator)) for _ in range(restarts)],
        )
        for trial in range(count)
        for step in range(2, 26)
    ]
    return report_on(ksweep, cases, "plots: []", constants=("trial",))


def normal(generator):
    return generator.gauss(0, 0.1)


def spiky(generator):
    return generator.gauss(0, 0.03) + generator.expovariate(3) * (generator.random() < 0.15)


@pytest.mark.parametrize(
    ("restarts", "noise"), [(2, normal), (3, spiky), (6, normal), (6, spiky), (12, normal)]
)
def test_noise_is_seldom_a_finding(ksweep, restarts, noise):
    assert len(trials(ksweep, 60, restarts, noise, lambda _: 100).findings) <= 1


def test_planted_effects_are_found_in_noise(ksweep):
    report = trials(ksweep, 40, 6, normal, lambda step: 200 if step > 20 else 100)
    assert sum(sentence.startswith("step matters") for sentence in report.said("axes")) >= 38


def test_a_knee_is_told_and_marked(ksweep):
    report = report_on(ksweep, folding(1024), draws=True)
    assert report.said("knee") == [
        "Time is flat within 3% up to n=1024, and 2.0 times as long at 2048."
    ]
    (line,) = report.points("time_us-by-n")
    assert [point["x"] for point in line if point["knee"] == "1"] == ["1024"]
    assert "knee" in report.words("time_us-by-n")


def test_a_knee_is_marked_on_a_line_of_rates_too(ksweep):
    cases = folding(1024)
    for case in cases:
        case.work = {"bytes": case.settings["n"]}
    (line,) = report_on(ksweep, cases).points("gb_per_s-by-n")
    assert [point["x"] for point in line if point["knee"] == "1"] == ["1024"]


def test_an_axis_that_tunes_can_have_a_knee(ksweep):
    report = report_on(ksweep, along("stride", {2**i: 100 * max(1, 2**i / 16) for i in range(8)}))
    assert "up to stride=16, and 2.0 times as long at 32." in report.said("knee")[0]
    (line,) = report.points("time_us-by-stride")
    assert [point["x"] for point in line if point["knee"] == "1"] == ["16"]


def test_a_knee_is_found_in_noise(ksweep):
    generator = random.Random(1)
    cases = []
    for trial in range(40):
        cases += folding(1024, {"device": f"device{trial}", "trial": trial})
    for case in cases:
        case.medians = [generator.gauss(1, 0.02) for _ in range(6)]
    said = report_on(ksweep, cases, "plots: []", constants=("trial",)).said("knee")
    assert len(said) >= 38 and all("up to n=1024," in sentence for sentence in said)


@pytest.mark.parametrize(
    "times",
    [
        {2**i: 100 for i in range(8)},
        {2**i: 2**i for i in range(8)},
        {n: n for n in range(1000, 2000, 20)},
        {1: 100, 2: 100, 4: 100, 8: 300, 16: 100},
    ],
)
def test_no_knee_without_a_flat_stretch_and_lasting_growth(ksweep, times):
    cases = [Case({"n": n}, time, problem=n) for n, time in times.items()]
    assert not report_on(ksweep, cases).findings


@pytest.mark.parametrize(
    ("holds", "cases", "verdict"),
    [
        ("knee(n).n == 1024 and knee(n).time_us < 110", folding(1024), "holds"),
        ("knee(n).n > 1024", folding(1024), "fails"),
        (
            "knee(n, block == 64).n == 4 * knee(n, block == 32).n",
            folding(256, {"block": 32}) + folding(1024, {"block": 64}),
            "holds",
        ),
        ("knee(n).n == 1024", folding(1024, spread=0.07), "inconclusive"),
        ("knee(n).n == 1024", folding(1024, restarts=1), "inconclusive"),
        ("knee(n).n == 1024", folding(2**20), "inconclusive"),
        ("knee(n).n == 1024", folding(1024)[:3], "not run"),
    ],
)
def test_a_claim_can_place_the_knee(ksweep, holds, cases, verdict):
    status = int(verdict == "fails")
    assert report_on(ksweep, cases, f'claims: [holds: "{holds}"]', status).verdict == verdict


@pytest.mark.parametrize(
    ("name", "times", "said"),
    [
        (
            "tile",
            {2: 40, 4: 30, 8: 20},
            "tile=8 is the best and the largest tried, and 4 takes 50%",
        ),
        ("tile", {2: 20, 4: 30, 8: 40}, "tile=2 is the best and the smallest tried"),
        ("block", {128: 40, 256: 30, 512: 20}, "block=512 is the best and the largest tried"),
        ("block", {128: 30, 256: 20, 512: 24}, "block=256 beats its neighbours 128 and 512 by 50%"),
        ("tile", {4: 30, 16: 20, 64: 20.1, 256: 40}, "tile=16 and 64 tie, and beat their neigh"),
        ("tile", {4: 30, 16: 20.1, 64: 20, 256: 40}, "tile=16 and 64 tie"),
        ("tile", {4: 30, 16: 20, 64: 20.1, 256: 20.1}, None),  # a plain, not a valley
        ("block", {256: 40, 512: 30, 1024: 20}, None),  # the device allows no more
        ("tile", {1: 20, 2: 30, 4: 40}, None),  # nothing is less than one
        ("tile", {2: 40, 4: 20.1, 8: 20}, None),  # it has levelled off
        ("tile", {1: 30, 2: 20, 3: 30}, None),  # no whole number was skipped
        ("block", {32: 30, 64: 20, 96: 30}, None),  # nor a whole number of warps
    ],
)
def test_ranges_that_may_hide_a_better_case(ksweep, name, times, said):
    sentences = report_on(ksweep, along(name, times), devices=[GPU]).said("range")
    assert [sentence[: len(said or "")] for sentence in sentences] == ([said] if said else [])


def test_one_wide_interval_far_from_the_best_hides_no_edge(ksweep):
    cases = [Case({"tile": t, "pad": p}, 800 / t + 200 * p) for t in (2, 4, 8) for p in (0, 1)]
    cases[3].spread = 0.8
    assert report_on(ksweep, cases).said("range")[0].startswith("tile=8 is the best")


def test_a_range_that_goes_on_into_invalid_cases_has_no_open_end(ksweep):
    cases = [*along("tile", {2: 40, 4: 30, 8: 20}), Case({"tile": 16}, status="invalid")]
    assert not report_on(ksweep, cases).said("range")


@pytest.mark.parametrize(("time", "is_bound"), [(1.5, True), (2.5, False)])
def test_a_case_near_the_timers_floor_is_bound_by_launch(ksweep, time, is_bound):
    said = report_on(ksweep, [Case({}, time, facts={"floor_us": 0.9})]).said("bound")
    assert ["bound by launch" in sentence for sentence in said] == [True] * is_bound


def test_a_time_within_a_tick_of_nothing_is_bound_by_launch(ksweep):
    case = Case({}, 0.001, facts={"floor_us": 0.03, "tick_us": 0.001})
    assert report_on(ksweep, [case]).said("bound") == [
        "This case is bound by launch: it takes hardly longer than an empty kernel."
    ]


CEILINGS = {"gb_per_s": 1000, "float_gflop_per_s": 10000}
COPYING = {"ceilings": CEILINGS | {"copy_gb_per_s": 500}}


@pytest.mark.parametrize(
    ("memory", "arithmetic", "more", "said"),
    [
        (0.9, 0.1, {}, "bound by memory: it reaches 90% of the memory ceiling (1000 GB/s)."),
        (0.1, 0.8, {}, "bound by arithmetic: it reaches 80% of the arithmetic ceiling"),
        (0.3, 0.1, {}, "10% of the arithmetic ceiling (10000 GFLOP/s), so is bound by neither."),
        (0.6, 0.1, {}, "10% of the arithmetic ceiling (10000 GFLOP/s)."),
        (0.75, 0, {"spread": 0.2}, "reaches 75% of the memory ceiling (1000 GB/s)."),
        (3, 0, {}, "3000 GB/s, which is above the memory ceiling (1000 GB/s): a cache serves it"),
        (1.05, 0, {}, "bound by memory: it reaches 100% of the memory ceiling"),
        (0.45, 0.1, COPYING, "45% of the memory ceiling (1000 GB/s), and a plain copy 50%."),
        (0.3, 0.1, COPYING, "10% of the arithmetic ceiling (10000 GFLOP/s)."),
        (0.2, 0.1, COPYING, "so is bound by neither."),
        (0.9, 0, {"settings": {"cache": "warm"}}, "but its data can stay in the cache."),
    ],
)
def test_a_ceiling_is_the_bound_only_if_it_is_reached(ksweep, memory, arithmetic, more, said):
    work = {"bytes": memory * 1e8, "flops": arithmetic * 1e9}
    case = Case(**{"settings": {}, "ceilings": CEILINGS} | more, time=100, work=work)
    (sentence,) = report_on(ksweep, [case]).said("bound")
    assert said in sentence


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"waves": 0.25, "occupancy": 0.25}, "launches only 25.0% of the blocks"),
        ({"occupancy": 0.25, "occupancy_bound": 2}, "25%, held down by the limit on shared memory"),
        ({"spilled_bytes": 64}, "spills 64 bytes a thread"),
    ],
)
def test_limits_are_named_only_where_no_ceiling_is_reached(ksweep, facts, said):
    def bounds(share):
        case = Case({}, 100, work={"bytes": share * 1e8}, ceilings=CEILINGS, facts=facts)
        return report_on(ksweep, [case]).said("bound")

    assert said in bounds(0.2)[1] and len(bounds(0.9)) == 1


@pytest.mark.parametrize(("within_steps", "is_bound"), [(30, True), (70, False)])
def test_gaps_between_steps_count_as_launching(ksweep, within_steps, is_bound):
    steps = [{"name": "scale", "kind": "kernel", "count": 30, "time_us": within_steps}]
    said = report_on(ksweep, [Case({}, 100, facts={"steps": steps})]).said("bound")
    assert ["bound by launch" in sentence for sentence in said] == [True] * is_bound


def test_an_empty_value_is_named(ksweep):
    cases = [Case({"extra": "-O3"}, 10), Case({"extra": ""}, 20)]
    assert "with no value as with -O3" in report_on(ksweep, cases).said("axes")[0]
