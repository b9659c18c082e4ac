/* Exact small examples, and seeded simulations of runs whose true time is known. */
#include "stats/stats.h"

#include "analysis/claims/judge.h"
#include "base/hash.h"
#include "unit.h"

enum { TRIALS = 4000, REPETITIONS = 5, MAX_RESTARTS = 30 };

/* Standard deviations of a time's logarithm. Spikes multiply it by up to ten. */
struct noise {
    double of_process, of_sample, spike_chance;
};

static const struct noise QUIET = {0.002, 0.005, 0}, BY_PROCESS = {0.05, 0.01, 0},
                          BY_SAMPLE = {0.001, 0.1, 0}, SPIKY = {0.02, 0.02, 0.1};

static uint64_t draws;

static double uniform(void) {
    return ((double)(hash_number(1, draws++) >> 11) + 0.5) * 0x1p-53;
}

static double normal(void) {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

/* Spikes go both ways, so that the true median stays `truth`. */
static struct estimate simulate(double truth, struct noise noise, size_t restarts) {
    double medians[MAX_RESTARTS], samples[REPETITIONS];
    for (size_t restart = 0; restart < restarts; restart++) {
        double shift = noise.of_process * normal();
        for (size_t i = 0; i < REPETITIONS; i++) {
            samples[i] = truth * exp(shift + noise.of_sample * normal());
            if (uniform() < noise.spike_chance)
                samples[i] *= pow(10, 2 * uniform() - 1);
        }
        medians[restart] = stats_median(samples, REPETITIONS);
    }
    return stats_estimate(medians, restarts, 0);
}

static double coverage(struct noise noise, size_t restarts) {
    double covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct estimate estimate = simulate(100, noise, restarts);
        covered += estimate.low <= 100 && 100 <= estimate.high;
    }
    return covered / TRIALS;
}

/* How often a comparison of six restarts with six gives this verdict. */
static double share(enum change verdict, double factor, struct noise noise) {
    double count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct estimate before = simulate(100, noise, 6), after = simulate(100 * factor, noise, 6);
        count += stats_change(stats_ratio(before, after)) == verdict;
    }
    return count / TRIALS;
}

/* A run of the variants a and b, and a claim in which A and B stand for their times. */
struct claimed_run {
    struct results results;
    struct dataset data;
    struct claim claim;
};

static void claimed_run_init(struct claimed_run *run, const char *holds) {
    static const char *const names[] = {"variant", "backend", "device"};
    *run = (struct claimed_run){0};
    struct arena *arena = &run->results.arena;
    parameter_columns settings = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        LIST_ADD(arena, settings, (struct parameter_column){.name = names[i], .axis = names[i]});
    results_define(&run->results, settings, (string_list){0}, 0);
    for (uint64_t id = 0; id < 2; id++) {
        struct value values[COUNT_OF(names)] = {value_word(id ? "b" : "a")};
        results_add_case(&run->results, &(struct case_summary){id, .parameters = values});
        run->results.rows.items[id].status = STATUS_OK;
        LIST_ADD(arena, run->results.parameters.items[0].words, values[0].word);
    }
    dataset_init(&run->data, &run->results, arena);
    struct text text = {0};
    text_add(&text, "holds: ");
    for (const char *at = holds; *at; at++)
        if (*at == 'A' || *at == 'B')
            text_format(&text, "best(variant == %s).time_us", *at == 'A' ? "a" : "b");
        else
            text_add_char(&text, *at);
    struct origin *origin = arena_new(arena, 1, sizeof *origin);
    *origin = (struct origin){"test.yaml", .text = text_finish(&text, arena)};
    struct error error = {0};
    const struct node *node = node_parse(arena, origin, &error);
    if (!node || !claim_read(&run->data, node, &run->claim, &error))
        fail_msg("%s: %s", holds, error.message);
}

static enum verdict verdict_on(struct claimed_run *run, struct estimate a, struct estimate b) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&run->data, &scratch);
    struct claim_results claims = {0};
    struct error error;
    run->results.rows.items[0].time = a;
    run->results.rows.items[1].time = b;
    assert_true(claim_judge(&data, &run->claim, &claims, &error));
    enum verdict verdict = claims.all.items[0].groups.items[0].verdict;
    arena_release(&scratch);
    return verdict;
}

/* How often a claim gets this verdict, if A is truly `factor` times B. */
static double claim_share(enum verdict verdict, const char *holds, double factor,
                          struct noise noise) {
    struct claimed_run run;
    double count = 0;
    claimed_run_init(&run, holds);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct estimate a = simulate(100 * factor, noise, 6), b = simulate(100, noise, 6);
        count += verdict_on(&run, a, b) == verdict;
    }
    results_release(&run.results);
    return count / TRIALS;
}

TEST(the_interval_runs_between_ranks) {
    static const size_t ranks[][2] = {{6, 1}, {8, 1}, {9, 2}, {12, 3}, {18, 5}, {30, 10}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        double medians[MAX_RESTARTS], count = (double)ranks[i][0], rank = (double)ranks[i][1];
        for (size_t restart = 0; restart < ranks[i][0]; restart++)
            medians[restart] = count - (double)restart;
        struct estimate estimate = stats_estimate(medians, ranks[i][0], 0);
        expect_near(estimate.value, (count + 1) / 2, 0);
        expect_near(estimate.low, rank, 0);
        expect_near(estimate.high, count + 1 - rank, 0);
    }
}

TEST(one_restart_has_no_interval) {
    struct estimate estimate = stats_estimate((double[]){7}, 1, 0.5);
    assert_true(estimate.value == 7 && isnan(estimate.low) && isnan(estimate.high));
    assert_int_equal(stats_change(stats_ratio(estimate, (struct estimate){70, 69, 71})),
                     CHANGE_INCONCLUSIVE);
}

TEST(a_coarse_timer_does_not_look_exact) {
    struct estimate estimate = stats_estimate((double[]){3, 3, 3, 3, 3, 3}, 6, 1);
    assert_true(estimate.low == 2 && estimate.high == 4);
}

/* The bounds allow three standard errors of the simulation, which is one point. */
TEST(intervals_cover_the_truth) {
    const struct noise noises[] = {QUIET, BY_PROCESS, BY_SAMPLE, SPIKY};
    static const size_t restarts[] = {2, 3, 4, 5, 6, 12, 30};
    for (size_t i = 0; i < COUNT_OF(noises); i++)
        for (size_t j = 0; j < COUNT_OF(restarts); j++)
            expect_between(coverage(noises[i], restarts[j]), 0.94, 0.98);
}

TEST(reruns_are_not_called_different) {
    const struct noise noises[] = {QUIET, BY_PROCESS, BY_SAMPLE, SPIKY};
    for (size_t i = 0; i < COUNT_OF(noises); i++)
        expect_between(share(CHANGE_FASTER, 1, noises[i]) + share(CHANGE_SLOWER, 1, noises[i]), 0,
                       0.005);
}

TEST(real_differences_are_found) {
    expect_between(share(CHANGE_SAME, 1, QUIET), 0.99, 1);
    expect_between(share(CHANGE_SLOWER, 1.05, QUIET), 0.99, 1);
    expect_between(share(CHANGE_FASTER, 0.7, BY_PROCESS), 0.99, 1);
    expect_between(share(CHANGE_SAME, 1.1, BY_PROCESS), 0, 0.005);
}

/* A and B tie. A claim is then wrong no more often than a comparison is. */
TEST(claims_seldom_get_a_false_verdict) {
    const struct noise noises[] = {QUIET, BY_PROCESS, BY_SAMPLE, SPIKY};
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        expect_between(claim_share(VERDICT_HOLDS, "A < B", 1, noises[i]), 0, 0.005);
        expect_between(claim_share(VERDICT_HOLDS, "abs(A / B - 1) > 0.01", 1, noises[i]), 0, 0.005);
        expect_between(claim_share(VERDICT_FAILS, "abs(A - B) < 0.001 * B", 1, noises[i]), 0,
                       0.005);
        expect_between(claim_share(VERDICT_FAILS, "0.99 * B < A < 1.01 * B", 1, noises[i]), 0,
                       0.005);
    }
}

TEST(clear_claims_are_decided) {
    expect_between(claim_share(VERDICT_HOLDS, "abs(A / B - 1) < 0.05", 1, QUIET), 0.99, 1);
    expect_between(claim_share(VERDICT_FAILS, "abs(A / B - 1) < 0.05", 1.5, BY_PROCESS), 0.99, 1);
    expect_between(claim_share(VERDICT_HOLDS, "(A - B) / A > 0.2", 1.8, BY_PROCESS), 0.99, 1);
}

/* A is from 90 to 120 and B from 80 to 110. The open claims agree at the medians and the corners.
 */
TEST(a_verdict_is_true_all_over_the_intervals) {
    static const char *const claims[][12] = {
        [VERDICT_HOLDS] = {"A <= A", "A / A == 1", "A - A / 2 >= 0.5 * A", "(A - B) / A < 0.34",
                           "abs(A - B) < 0.51 * B", "min(A, B) <= 110", "A % 1000 >= 90",
                           "A < 100 or A > 95", "(A if A > B else B) > 89", "A != 130"},
        [VERDICT_FAILS] = {"A > A", "(A - B)^2 > 1700", "floor(A / 100) in [2, 3]", "sqrt(A) < 9"},
        [VERDICT_INCONCLUSIVE] = {"abs(A - B) > 1e-9", "A == B", "A != 100", "(A / B - 1)^2 > 1e-6",
                                  "max(A / B, B / A) < 1.001",
                                  "100 < A < 100.001 and 99 < B < 99.001", "1 / (A - B) < 100",
                                  "A % 5 < 1", "floor(A) in [97]", "(a if 91 < A < 92 else b) == a",
                                  "abs(log2(A / B)) > 0.01"},
    };
    for (enum verdict verdict = 0; verdict < COUNT_OF(claims); verdict++)
        for (const char *const *holds = claims[verdict]; *holds; holds++) {
            struct claimed_run run;
            claimed_run_init(&run, *holds);
            enum verdict found =
                verdict_on(&run, (struct estimate){105, 90, 120}, (struct estimate){95, 80, 110});
            results_release(&run.results);
            if (found != verdict)
                fail_msg("%s: %s", *holds, verdict_names[found]);
        }
}

TEST(the_truly_fastest_of_many_is_among_the_best) {
    double kept = 0, slow_kept = 0;
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        struct estimate fastest = simulate(100, BY_PROCESS, 6);
        double least_high = fastest.high;
        for (int rival = 0; rival < 30; rival++)
            least_high = fmin(least_high, simulate(101 + rival, BY_PROCESS, 6).high);
        kept += stats_is_best(fastest, least_high);
        slow_kept += stats_is_best(simulate(140, BY_PROCESS, 6), least_high);
    }
    expect_between(kept / (TRIALS / 10.0), 0.98, 1);
    expect_between(slow_kept / (TRIALS / 10.0), 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_runs_between_ranks),
        cmocka_unit_test(one_restart_has_no_interval),
        cmocka_unit_test(a_coarse_timer_does_not_look_exact),
        cmocka_unit_test(intervals_cover_the_truth),
        cmocka_unit_test(reruns_are_not_called_different),
        cmocka_unit_test(real_differences_are_found),
        cmocka_unit_test(claims_seldom_get_a_false_verdict),
        cmocka_unit_test(clear_claims_are_decided),
        cmocka_unit_test(a_verdict_is_true_all_over_the_intervals),
        cmocka_unit_test(the_truly_fastest_of_many_is_among_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
