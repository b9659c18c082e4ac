#include "worker/expected/buffer_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/pages.h"
#include "job/buffer_init.h"

unsigned char poison_byte(enum dtype type, unsigned pattern) {
    static const unsigned char reals[PATTERN_COUNT] = {0xff, 0xfb, 0x7b},
                               signeds[PATTERN_COUNT] = {0xa5, 0x5a, 0x01},
                               unsigneds[PATTERN_COUNT] = {0xa5, 0x5a, 0x00};
    const struct dtype_info *info = &dtypes[type];
    return (info->is_real ? reals : info->is_signed ? signeds : unsigneds)[pattern % PATTERN_COUNT];
}

uint32_t private_poison(unsigned pattern) {
    return poison_byte(TYPE_FLOAT, pattern) * 0x01010101U - 1;
}

bool host_memory_map(struct memory *memory, size_t size, struct failure *failure) {
    if (!pages_map(memory, size, failure))
        return false;
    pages_prefer_huge(memory);
    *memory = (struct memory){0, memory_extent(memory), 0, .host = memory->host};
    return true;
}

static bool read_expected(struct buffer_data *data, const struct buffer *buffer,
                          struct error *error) {
    struct expected *expected = &data->expected;
    if (!data_file_open(&buffer->expected, buffer, &data->expected_file, error) ||
        (buffer->sensitivity &&
         !file_view_init(&data->sensitivity_file, buffer->sensitivity, error)))
        return false;
    const unsigned char *bytes = data->expected_file.bytes;
    size_t end = buffer->expected.offset + buffer_bytes(buffer);
    expected->values = bytes + buffer->expected.offset;
    expected->mask = data->expected_file.size == end + buffer->count ? bytes + end : NULL;
    if (data->sensitivity_file.size == buffer->count * sizeof(double))
        expected->sensitivity = (const double *)data->sensitivity_file.bytes;
    data->compared = buffer->count;
    for (size_t i = 0; expected->mask && i < expected->count; i++)
        data->compared -= !expected->mask[i];
    for (size_t i = 0; i < expected->count && !data->has_finite_value; i++)
        data->has_finite_value = expected_includes(expected, i) &&
                                 isfinite(element_load(expected->type, expected->values, i));
    return true;
}

/* The sensitivity never widens a tolerance of 0, or one stated for the user's own input. */
static void choose_tolerance(struct buffer_data *data, const struct job *job, size_t input,
                             const struct buffer *buffer, const struct buffer_data *first) {
    struct expected *expected = &data->expected;
    bool is_harder = input_is_harder(job, input), can_cancel = false,
         is_real = dtypes[buffer->type].is_real;
    for (size_t i = 0; i < job->buffers.count; i++)
        can_cancel |= init_can_cancel(&job_input(job, input).buffers[i]);
    const double *sensitivity = expected->sensitivity;
    expected->sensitivity = NULL;
    data->is_loose =
        tolerance_choose(expected, buffer,
                         is_harder && first && first->expected.values ? &first->expected : NULL) ||
        (data->compared &&
         expected_find_uniform(expected, 0, false, 0, expected->count) == expected->count);
    bool is_sensitive =
        can_cancel && !buffer->has_any_order &&
        (is_real ? expected->rtol > 0 && (is_harder || isnan(buffer->atol)) : is_harder);
    expected->sensitivity = is_sensitive ? sensitivity : NULL;
    data->may_cancel = is_sensitive && !sensitivity;
}

void buffer_data_swap_poison(struct buffer_data *data, unsigned pattern, size_t index) {
    enum dtype type = data->expected.type;
    unsigned char *element = data->initial[pattern].memory.host + index * dtypes[type].size;
    memset(element, poison_byte(type, pattern + (*element == poison_byte(type, pattern))),
           dtypes[type].size);
}

struct poisoning {
    struct buffer_data *data;
    unsigned pattern;
    _Atomic bool might_pass;
};

static void search_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    struct poisoning *poisoning = argument;
    const struct expected *expected = &poisoning->data->expected;
    if (expected_find_uniform(expected, poison_byte(expected->type, poisoning->pattern), true,
                              start, end) < end)
        poisoning->might_pass = true;
}

static void poison_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    struct poisoning *poisoning = argument;
    struct buffer_data *data = poisoning->data;
    const struct expected *expected = &data->expected;
    size_t size = dtypes[expected->type].size;
    unsigned char poison = poison_byte(expected->type, poisoning->pattern);
    memset(data->initial[poisoning->pattern].memory.host + start * size, poison,
           (end - start) * size);
    while (poisoning->might_pass &&
           (start = expected_find_uniform(expected, poison, true, start, end)) < end)
        buffer_data_swap_poison(data, poisoning->pattern, start++);
}

/* Without expected values, only a full copy of the poison tells which elements were written. */
static bool make_poisons(struct buffer_data *data, bool lacks_expected, struct failure *failure) {
    const struct expected *expected = &data->expected;
    for (unsigned pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        struct poisoning poisoning = {data, pattern, false};
        if (data->check == CHECK_EXPECTED)
            parallel_for(expected->count, search_part, &poisoning);
        if (!poisoning.might_pass && !(lacks_expected && pattern == 0))
            continue;
        if (!host_memory_map(&data->initial[pattern].memory,
                             expected->count * dtypes[expected->type].size, failure))
            return false;
        parallel_for(expected->count, poison_part, &poisoning);
    }
    return true;
}

bool buffer_data_init(struct buffer_data *data, const struct job *job, size_t input,
                      size_t position, const struct buffer_data *first, struct failure *failure) {
    const struct buffer *declared = &job_input(job, input).buffers[position];
    const struct buffer parts = buffer_of_parts(declared), *buffer = &parts;
    bool has_init = buffer->init.kind != INIT_NONE;
    struct error error;
    *data = (struct buffer_data){
        .check = buffer->check,
        .is_restored = buffer->role != ROLE_IN && has_init,
        .expected = {buffer->type, buffer->count, .is_complex = dtype_is_complex(declared->type)},
        .outliers = buffer->outliers,
        .has_any_order = buffer->has_any_order,
        .upload_ms = NAN,
        .download_ms = NAN,
    };
    if (buffer->expected.path && !read_expected(data, buffer, &error))
        return failure_from(failure, STATUS_COMPILE_ERROR, &error);
    if (buffer->check == CHECK_EXPECTED)
        choose_tolerance(data, job, input, buffer, first);
    if (buffer->role == ROLE_OUT)
        return make_poisons(data, buffer->check == CHECK_WRITTEN || job->output_prefix, failure);
    return !has_init || (host_memory_map(&data->initial[0].memory, buffer_bytes(buffer), failure) &&
                         (init_generate(declared, buffer_data_initial(data), &error) ||
                          failure_from(failure, STATUS_COMPILE_ERROR, &error)));
}

void buffer_data_release(struct buffer_data *data) {
    for (unsigned pattern = 0; pattern < PATTERN_COUNT; pattern++)
        pages_unmap(&data->initial[pattern].memory);
    file_view_release(&data->expected_file);
    file_view_release(&data->sensitivity_file);
    free(data->sorted);
}
