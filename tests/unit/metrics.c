/* The names of GPU counters, on the real CUPTI's tables of each chip. */
#include "unit.h"

#if defined(KSWEEP_CUDA_HOME) && __has_include(<cupti_profiler_host.h>)

#include "backend/cuda/metrics.h"

TEST(every_chip_has_every_counter_even_after_an_unknown_one) {
    static const char *const chips[] = {"TU104", "GA100", "AD102", "GH100", "GB202"};
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        assert_null(metric_on_chip("no__such_metric.sum", chips[i], NULL).name);
        for (enum counter_id id = 0; id < COUNTER_COUNT; id++) {
            const char *name = counter_infos[id].name;
            if (metric_exists_on_gpus(name) && !metric_on_chip(name, chips[i], NULL).name)
                fail_msg("%s lacks %s", chips[i], name);
        }
    }
}

#else

TEST(every_chip_has_every_counter_even_after_an_unknown_one) {
    skip();
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chip_has_every_counter_even_after_an_unknown_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
