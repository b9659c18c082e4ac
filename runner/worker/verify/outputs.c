#include "worker/verify/outputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job/buffer_init.h"
#include "worker/expected/multiset.h"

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

bool output_check_bools(struct device_buffer *buffer, struct failure *failure) {
    if (buffer->info.type != TYPE_BOOL || !role_is_checked(buffer->info.role))
        return true;
    const unsigned char *elements = device_buffer_fetch(buffer, failure);
    size_t count = buffer->info.count;
    for (size_t i = 0; elements && (i = bools_find_other(elements, i, count)) < count; i++)
        if (!device_buffer_is_poison(buffer, elements, i) &&
            expected_includes(&buffer->current->expected, i))
            return failure_set(failure, STATUS_WRONG, "%s is %u, and a bool must be 0 or 1",
                               device_buffer_element(buffer, (ptrdiff_t)i).text, elements[i]);
    return elements != NULL;
}

/* An output and its expected values: both as they are, or both sorted. */
struct compared_output {
    struct device_buffer *buffer;
    struct expected expected;
    const unsigned char *elements;
    struct differences found;
};

/* The first element that misses the tolerance and is unwritten, or SIZE_MAX. In a sorted output,
 * this works only if the poison is the same everywhere. */
static size_t find_poison_miss(const struct compared_output *output) {
    const struct expected *expected = &output->expected;
    size_t size = dtypes[expected->type].size;
    for (size_t i = output->found.first; i < expected->count; i++)
        if (device_buffer_is_poison(output->buffer, output->elements, i) &&
            expected_includes(expected, i) &&
            !expected_accepts(expected, i, output->elements + i * size))
            return i;
    return SIZE_MAX;
}

/* A narrow element can equal its poison by chance, but not in two launches in a row. */
static bool are_outliers(struct compared_output *output) {
    struct device_buffer *buffer = output->buffer;
    size_t before = buffer->poison_miss;
    if ((double)output->found.differing >
            buffer->current->outliers * (double)buffer->current->compared ||
        isnan(output->found.max_miss))
        return false;
    buffer->poison_miss = find_poison_miss(output);
    if (buffer->poison_miss == SIZE_MAX ||
        (dtypes[buffer->info.type].size < 4 && buffer->poison_miss != before))
        return true;
    output->found.first = buffer->poison_miss;
    return false;
}

/* Rounds a tolerance up to one digit, with a margin for other seeds. */
static double generous(double tolerance) {
    double unit = pow(10, floor(log10(1.5 * tolerance)));
    return ceil(1.5 * tolerance / unit) * unit;
}

/* Suggests a tolerance only if the errors are small compared with the outputs, or with 1. */
static void suggest_tolerance(const struct compared_output *output, struct failure *failure) {
    static const double SMALL = 0.1;
    const struct dtype_info *type = &dtypes[output->expected.type];
    const struct differences *found = &output->found;
    double share = (double)found->differing / (double)output->buffer->current->compared;
    if (!type->is_real) {
        if (found->max_miss <= 1 && share < SMALL / 10)
            failure_explain(failure,
                            ", each by 1, which may be rounding: 'outliers: %g%%' would pass",
                            generous(200 * share));
        return;
    }
    bool is_relative = found->max_relative_miss < SMALL;
    double limit = output->expected.constant_tolerance;
    if ((!is_relative && !(found->max_miss < fmin(10 * type->default_rtol, SMALL))) ||
        (limit && generous(found->max_miss) >= limit))
        return;
    failure_explain(
        failure,
        ", by up to %.2g against a tolerance of %.2g. That may be rounding, perhaps the "
        "reference's own: ",
        found->max_miss, expected_tolerance(&output->expected, found->first));
    if (is_relative)
        failure_explain(failure, "'rtol: %g' or ", generous(found->max_relative_miss));
    failure_explain(failure, "'atol: %g' would pass", generous(found->max_miss));
}

static bool repeats_first_output(const struct execution *exec,
                                 const struct compared_output *output) {
    const struct buffer_data *first = output->buffer->of_input.items[FIRST_INPUT];
    return first != output->buffer->current && 2 * output->found.differing > first->compared &&
           first->expected.values && !first->has_any_order &&
           !compare_elements(&first->expected, output->elements, exec->pool).differing;
}

static bool reject(struct execution *exec, const struct compared_output *output,
                   struct failure *failure) {
    const struct device_buffer *buffer = output->buffer;
    const struct expected *expected = &output->expected;
    size_t index = output->found.first;
    bool is_unwritten = device_buffer_is_poison(buffer, output->elements, index);
    failure_set(failure, STATUS_WRONG, "%s%s is %s, expected %s; %zu of %zu %ss differ",
                buffer->current->has_any_order ? "in sorted order, " : "",
                device_buffer_element(buffer, (ptrdiff_t)index).text,
                is_unwritten ? "unwritten"
                             : element_text(expected->type, output->elements, index).text,
                element_text(expected->type, expected->values, index).text, output->found.differing,
                expected->count, device_buffer_unit(buffer));
    if (is_unwritten || isnan(output->found.max_miss))
        return false;
    if (buffer->current->may_cancel)
        exec->measurement->need = NEED_SENSITIVITY;
    exec->knows_cause = repeats_first_output(exec, output);
    if (exec->knows_cause)
        failure_explain(failure, ". It gave the output of an earlier launch again");
    else
        suggest_tolerance(output, failure);
    return false;
}

bool output_compare(struct execution *exec, struct device_buffer *buffer, double *max_error,
                    struct failure *failure) {
    struct buffer_data *current = buffer->current;
    struct compared_output output = {buffer, current->expected,
                                     .elements = device_buffer_fetch(buffer, failure)};
    void *sorted = NULL;
    *max_error = 0;
    if (!output.elements)
        return false;
    /* Elements that the reference leaves unwritten hold another poison each time. */
    uint64_t hash = current->expected.mask
                        ? 0
                        : thread_pool_hash(exec->pool, output.elements, buffer->memory->size);
    if (hash && hash == current->passed_hash) {
        *max_error = current->passed_error;
        return true;
    }
    if (current->has_any_order) {
        if (multiset_hash(&current->expected, output.elements) ==
            multiset_hash(&current->expected, current->expected.values))
            return true;
        size_t count;
        current->sorted = current->sorted
                              ? current->sorted
                              : multiset_sort(&current->expected, current->expected.values, &count);
        output.elements = sorted = multiset_sort(&current->expected, output.elements, &count);
        output.expected = (struct expected){current->expected.type,
                                            count,
                                            current->sorted,
                                            .is_complex = current->expected.is_complex,
                                            .rtol = current->expected.rtol,
                                            .atol = current->expected.atol};
        multiset_pair(&output.expected, current->outliers, sorted);
    }
    output.found = compare_elements(&output.expected, output.elements, exec->pool);
    *max_error = fmax(output.found.max_error, output.found.max_miss);
    current->passed_hash = output.found.differing ? 0 : hash;
    current->passed_error = *max_error;
    bool ok = !output.found.differing || are_outliers(&output) || reject(exec, &output, failure);
    free(sorted);
    return ok;
}
