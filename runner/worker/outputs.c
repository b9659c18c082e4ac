#include "worker/outputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct element_text element_text(enum dtype type, const void *elements, size_t index) {
    const struct dtype_info *info = &dtypes[type];
    struct element_text shown;
    if (info->is_real)
        snprintf(shown.text, sizeof shown.text, "%.*g",
                 type == TYPE_DOUBLE  ? 17
                 : type == TYPE_FLOAT ? 9
                                      : 5,
                 element_load(type, elements, index));
    else
        snprintf(shown.text, sizeof shown.text, info->is_signed ? "%" PRId64 : "%" PRIu64,
                 element_load_integer(type, elements, index));
    return shown;
}

/* NaNs come last. */
static int by_value(const void *a, const void *b, void *context) {
    enum dtype type = *(const enum dtype *)context;
    double x = element_load(type, a, 0), y = element_load(type, b, 0);
    if (x != y || dtypes[type].is_real)
        return isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
    uint64_t p = element_load_integer(type, a, 0), q = element_load_integer(type, b, 0);
    return (p > q) - (p < q); /* large neighbours, which a double cannot tell apart */
}

/* The elements at the places that the reference wrote, in order, on the heap. */
static void *sort_compared(const struct truth *truth, const unsigned char *elements) {
    size_t size = dtypes[truth->type].size, count = 0;
    unsigned char *sorted = memory_new(truth->count, size);
    for (size_t i = 0; i < truth->count; i++)
        if (truth_compares(truth, i))
            memcpy(sorted + count++ * size, elements + i * size, size);
    qsort_r(sorted, count, size, by_value, (void *)&truth->type);
    return sorted;
}

/* The same for any order of the compared elements. */
static uint64_t hash_multiset(const struct truth *truth, const unsigned char *elements) {
    size_t size = dtypes[truth->type].size;
    uint64_t sum = 0;
    for (size_t i = 0; i < truth->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, elements + i * size, size);
        sum += truth_compares(truth, i) ? hash_number(0, bits) : 0;
    }
    return sum;
}

/* An output beside its truth: as they are, or both sorted. */
struct output {
    struct slot *slot;
    struct truth truth;
    const unsigned char *elements;
    struct comparison found;
};

/* The first element that misses the tolerance and is unwritten, or SIZE_MAX. Sorted elements can
 * be told only from a poison that is the same everywhere. */
static size_t find_poison_miss(const struct output *output) {
    const struct truth *truth = &output->truth;
    size_t size = dtypes[truth->type].size;
    for (size_t i = output->found.first; i < truth->count; i++)
        if (slot_is_poison(output->slot, output->elements, i) && truth_compares(truth, i) &&
            !truth_accepts(truth, i, output->elements + i * size))
            return i;
    return SIZE_MAX;
}

/* A narrow element can equal its poison by chance, but not in two launches in a row. */
static bool are_outliers(struct output *output) {
    struct slot *slot = output->slot;
    size_t before = slot->poison_miss;
    if ((double)output->found.differing > slot->now->outliers * (double)slot->now->compared ||
        isnan(output->found.max_miss))
        return false;
    slot->poison_miss = find_poison_miss(output);
    if (slot->poison_miss == SIZE_MAX ||
        (dtypes[slot->buffer.type].size < 4 && slot->poison_miss != before))
        return true;
    output->found.first = slot->poison_miss;
    return false;
}

/* With room for other seeds, and in one digit. */
static double generous(double tolerance) {
    double unit = pow(10, floor(log10(1.5 * tolerance)));
    return ceil(1.5 * tolerance / unit) * unit;
}

/* Only for errors that are small beside the outputs, or beside inputs of a size near 1. */
static void suggest_tolerance(const struct output *output, struct failure *failure) {
    static const double SMALL = 0.1;
    const struct dtype_info *type = &dtypes[output->truth.type];
    const struct comparison *found = &output->found;
    double share = (double)found->differing / (double)output->slot->now->compared;
    if (!type->is_real) {
        if (found->max_miss <= 1 && share < SMALL / 10)
            failure_explain(failure,
                            ", each by 1, which may be rounding: 'outliers: %g%%' would pass",
                            generous(200 * share));
        return;
    }
    bool is_relative = found->max_relative_miss < SMALL;
    double limit = output->truth.constant_tolerance;
    if ((!is_relative && !(found->max_miss < fmin(10 * type->default_rtol, SMALL))) ||
        (limit && generous(found->max_miss) >= limit))
        return;
    failure_explain(
        failure,
        ", by up to %.2g against a tolerance of %.2g. That may be rounding, perhaps the "
        "reference's own: ",
        found->max_miss, truth_tolerance(&output->truth, found->first));
    if (is_relative)
        failure_explain(failure, "'rtol: %g' or ", generous(found->max_relative_miss));
    failure_explain(failure, "'atol: %g' would pass", generous(found->max_miss));
}

static bool repeats_first_output(const struct trial *trial, const struct output *output) {
    const struct contents *first = output->slot->of_input.items[FIRST_INPUT];
    return first != output->slot->now && 2 * output->found.differing > first->compared &&
           first->truth.values && !first->has_any_order &&
           !truth_compare(&first->truth, output->elements, trial->pool).differing;
}

static bool reject(struct trial *trial, const struct output *output, struct failure *failure) {
    const struct slot *slot = output->slot;
    const struct truth *truth = &output->truth;
    size_t index = output->found.first;
    bool is_unwritten = slot_is_poison(slot, output->elements, index);
    failure_set(failure, STATUS_WRONG, "%s%s[%zu] is %s, expected %s; %zu of %zu elements differ",
                slot->now->has_any_order ? "in sorted order, " : "", slot->buffer.name, index,
                is_unwritten ? "unwritten"
                             : element_text(truth->type, output->elements, index).text,
                element_text(truth->type, truth->values, index).text, output->found.differing,
                truth->count);
    if (is_unwritten || isnan(output->found.max_miss))
        return false;
    if (slot->now->may_cancel)
        trial->measurement->need = NEED_SENSITIVITY;
    trial->knows_cause = repeats_first_output(trial, output);
    if (trial->knows_cause)
        failure_explain(failure, ". It gave the output of an earlier launch again");
    else
        suggest_tolerance(output, failure);
    return false;
}

bool output_compare(struct trial *trial, struct slot *slot, double *max_error,
                    struct failure *failure) {
    struct contents *now = slot->now;
    struct output output = {slot, now->truth, .elements = slot_fetch(trial->rig, slot, failure)};
    void *sorted = NULL;
    *max_error = 0;
    if (!output.elements)
        return false;
    /* Elements that the reference leaves unwritten hold another poison each time. */
    uint64_t hash =
        now->truth.mask ? 0 : thread_pool_hash(trial->pool, output.elements, slot->memory->size);
    if (hash && hash == now->passed_hash) {
        *max_error = now->passed_error;
        return true;
    }
    if (now->has_any_order) {
        if (hash_multiset(&now->truth, output.elements) ==
            hash_multiset(&now->truth, now->truth.values))
            return true;
        now->sorted = now->sorted ? now->sorted : sort_compared(&now->truth, now->truth.values);
        output.elements = sorted = sort_compared(&now->truth, output.elements);
        output.truth = (struct truth){now->truth.type, now->compared, now->sorted,
                                      .rtol = now->truth.rtol, .atol = now->truth.atol};
    }
    output.found = truth_compare(&output.truth, output.elements, trial->pool);
    *max_error = fmax(output.found.max_error, output.found.max_miss);
    now->passed_hash = output.found.differing ? 0 : hash;
    now->passed_error = *max_error;
    bool ok = !output.found.differing || are_outliers(&output) || reject(trial, &output, failure);
    free(sorted);
    return ok;
}
