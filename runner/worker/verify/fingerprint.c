#include "worker/verify/fingerprint.h"

#include <math.h>

/* Reals are added up with random signs. Their errors then add up as the root of their squares, so
 * that one wrong element among a million still shows. */
struct sums {
    uint64_t exact;
    double signed_sum, squares;
};

struct summing {
    const struct device_buffer *buffer;
    const unsigned char *elements;
    struct sums parts[PARALLEL_PARTS];
};

static void sum_part(void *argument, size_t part, size_t start, size_t end) {
    struct summing *summing = argument;
    enum dtype type = summing->buffer->info.type;
    uint64_t seed = hash_string(0, summing->buffer->info.name);
    struct sums sums = {0};
    bool has_any_order = summing->buffer->current->has_any_order;
    size_t parts = dtype_part_count(summing->buffer->declared.type);
    for (size_t i = start; i < end; i++) {
        uint64_t place = hash_number(seed, has_any_order ? i % parts : i);
        double value = dtypes[type].is_real ? element_load(type, summing->elements, i) : 0;
        if (!dtypes[type].is_real) {
            sums.exact += hash_number(place, element_load_integer(type, summing->elements, i));
        } else if (!isfinite(value)) {
            sums.exact += hash_number(place, isnan(value) ? 2 : value > 0);
        } else {
            sums.signed_sum += (double)((int)(place & 2) - 1) * value;
            sums.squares += value * value;
        }
    }
    summing->parts[part] = sums;
}

bool fingerprint_take(struct execution *exec, struct failure *failure) {
    double *metrics = exec->measurement->metrics, sum = 0, slack = 0;
    uint64_t exact = 0;
    for (size_t i = 0; i < exec->context->buffers.count; i++) {
        struct device_buffer *buffer = exec->context->buffers.items[i];
        const struct buffer *info = &exec->job->buffers.items[i];
        if (!role_is_checked(info->role) || info->check == CHECK_EXPECTED ||
            info->check == CHECK_FUNCTION || info->outliers)
            continue;
        struct summing summing = {buffer, .elements = device_buffer_fetch(buffer, failure)};
        if (!summing.elements)
            return false;
        parallel_for(buffer->info.count, sum_part, &summing);
        double squares = 0;
        for (const struct sums *part = summing.parts; part < summing.parts + PARALLEL_PARTS;
             part++) {
            exact += part->exact;
            sum += part->signed_sum;
            squares += part->squares;
        }
        double rtol = isnan(info->rtol) ? dtypes[info->type].default_rtol : info->rtol;
        slack += 2 * (fmax(rtol, 1e-12) * sqrt(squares) +
                      fmax(info->atol, 0) * sqrt((double)buffer->info.count));
        bool is_finite = isfinite(sum) && isfinite(slack);
        metrics[METRIC_OUTPUT_HASH] = is_finite ? metric_of_hash(exact) : NAN;
        metrics[METRIC_OUTPUT_SUM] = is_finite ? sum : NAN;
        metrics[METRIC_OUTPUT_SLACK] = is_finite ? slack : NAN;
    }
    return true;
}
