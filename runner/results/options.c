#include "results/options.h"

#include "base/text.h"

const char *run_options_difference(const struct run_options *a, const struct run_options *b) {
    bool same_settings = a->settings.count == b->settings.count;
    EACH(parameter, a->settings)
        same_settings &= strings_find(b->settings, *parameter) >= 0;
    EACH(parameter, b->settings)
        same_settings &= strings_find(a->settings, *parameter) >= 0;
    return !same_settings                          ? "--set, --repetitions or --restarts"
           : !string_equal(a->only, b->only)       ? "--only"
           : !string_equal(a->backend, b->backend) ? "--backend"
                                                   : NULL;
}
