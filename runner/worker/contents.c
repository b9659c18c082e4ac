#include "worker/contents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host/pages.h"
#include "job/buffer_init.h"
#include "job/input.h"
#include "worker/verify/tolerance.h"

unsigned char poison_byte(enum dtype type, unsigned turn) {
    static const unsigned char reals[TURNS] = {0xff, 0xfb, 0x7b},
                               signeds[TURNS] = {0xa5, 0x5a, 0x01},
                               unsigneds[TURNS] = {0xa5, 0x5a, 0x00};
    const struct dtype_info *info = &dtypes[type];
    return (info->is_real ? reals : info->is_signed ? signeds : unsigneds)[turn % TURNS];
}

uint32_t private_poison(unsigned turn) {
    return poison_byte(TYPE_FLOAT, turn) * 0x01010101U - 1;
}

bool host_memory_map(struct memory *memory, size_t size, struct failure *failure) {
    if (!pages_map(memory, size, failure))
        return false;
    void *start = pages_start(memory, &size);
    madvise(start, size, MADV_HUGEPAGE); /* far fewer page faults, where the system allows */
    *memory = (struct memory){0, memory_extent(memory), 0, memory->host};
    return true;
}

static bool read_expected(struct contents *contents, const struct buffer *buffer,
                          struct error *error) {
    struct truth *truth = &contents->truth;
    if (!data_file_open(&buffer->expected, buffer, &contents->expected, error) ||
        (buffer->sensitivity &&
         !file_view_init(&contents->sensitivity, buffer->sensitivity, error)))
        return false;
    const unsigned char *bytes = contents->expected.bytes;
    size_t end = buffer->expected.offset + buffer_bytes(buffer);
    truth->values = bytes + buffer->expected.offset;
    truth->mask = contents->expected.size == end + buffer->count ? bytes + end : NULL;
    if (contents->sensitivity.size == buffer->count * sizeof(double))
        truth->sensitivity = (const double *)contents->sensitivity.bytes;
    contents->compared = buffer->count;
    for (size_t i = 0; truth->mask && i < truth->count; i++)
        contents->compared -= !truth->mask[i];
    for (size_t i = 0; i < truth->count && !contents->has_finite_value; i++)
        contents->has_finite_value =
            truth_compares(truth, i) && isfinite(element_load(truth->type, truth->values, i));
    return true;
}

/* A tolerance that the user has stated for their own input, or one of 0, is kept to the letter. */
static void choose_tolerance(struct contents *contents, const struct job *job, size_t input,
                             const struct buffer *buffer, const struct contents *first) {
    struct truth *truth = &contents->truth;
    bool is_harder = input_is_harder(job, input), can_cancel = false,
         is_real = dtypes[buffer->type].is_real;
    for (size_t i = 0; i < job->buffers.count; i++)
        can_cancel |= init_can_cancel(&job_input(job, input).buffers[i]);
    const double *sensitivity = truth->sensitivity;
    truth->sensitivity = NULL;
    contents->is_loose =
        tolerance_choose(truth, buffer,
                         is_harder && first && first->truth.values ? &first->truth : NULL) ||
        (contents->compared &&
         truth_find_uniform(truth, 0, false, 0, truth->count) == truth->count);
    bool is_sensitive =
        can_cancel && !buffer->has_any_order &&
        (is_real ? truth->rtol > 0 && (is_harder || isnan(buffer->atol)) : is_harder);
    truth->sensitivity = is_sensitive ? sensitivity : NULL;
    contents->may_cancel = is_sensitive && !sensitivity;
}

void contents_swap_poison(struct contents *contents, unsigned turn, size_t index) {
    enum dtype type = contents->truth.type;
    unsigned char *element = contents->images[turn].memory.host + index * dtypes[type].size;
    memset(element, poison_byte(type, turn + (*element == poison_byte(type, turn))),
           dtypes[type].size);
}

struct poisoning {
    struct contents *contents;
    unsigned turn;
    _Atomic bool might_pass;
};

static void search_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct poisoning *poisoning = context;
    const struct truth *truth = &poisoning->contents->truth;
    if (truth_find_uniform(truth, poison_byte(truth->type, poisoning->turn), true, start, end) <
        end)
        poisoning->might_pass = true;
}

static void poison_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct poisoning *poisoning = context;
    struct contents *contents = poisoning->contents;
    const struct truth *truth = &contents->truth;
    size_t size = dtypes[truth->type].size;
    unsigned char poison = poison_byte(truth->type, poisoning->turn);
    memset(contents->images[poisoning->turn].memory.host + start * size, poison,
           (end - start) * size);
    while (poisoning->might_pass &&
           (start = truth_find_uniform(truth, poison, true, start, end)) < end)
        contents_swap_poison(contents, poisoning->turn, start++);
}

/* Without a truth, only an image tells which elements were written. */
static bool make_poisons(struct contents *contents, bool lacks_truth, struct failure *failure) {
    const struct truth *truth = &contents->truth;
    for (unsigned turn = 0; turn < TURNS; turn++) {
        struct poisoning poisoning = {contents, turn, false};
        if (contents->check == CHECK_EXPECTED)
            parallel_for(truth->count, search_part, &poisoning);
        if (!poisoning.might_pass && !(lacks_truth && turn == 0))
            continue;
        if (!host_memory_map(&contents->images[turn].memory,
                             truth->count * dtypes[truth->type].size, failure))
            return false;
        parallel_for(truth->count, poison_part, &poisoning);
    }
    return true;
}

bool contents_init(struct contents *contents, const struct job *job, size_t input, size_t position,
                   const struct contents *first, struct failure *failure) {
    const struct buffer *buffer = &job_input(job, input).buffers[position];
    bool has_init = buffer->init.kind != INIT_NONE;
    struct error error;
    *contents = (struct contents){
        .check = buffer->check,
        .is_restored = buffer->role != ROLE_IN && has_init,
        .truth = {buffer->type, buffer->count},
        .outliers = buffer->outliers,
        .has_any_order = buffer->has_any_order,
        .upload_ms = NAN,
        .download_ms = NAN,
    };
    if (buffer->expected.path && !read_expected(contents, buffer, &error))
        return failure_from(failure, STATUS_COMPILE_ERROR, &error);
    if (buffer->check == CHECK_EXPECTED)
        choose_tolerance(contents, job, input, buffer, first);
    if (buffer->role == ROLE_OUT)
        return make_poisons(contents, buffer->check == CHECK_WRITTEN || job->output_prefix,
                            failure);
    return !has_init ||
           (host_memory_map(&contents->images[0].memory, buffer_bytes(buffer), failure) &&
            (init_generate(buffer, contents_initial(contents), &error) ||
             failure_from(failure, STATUS_COMPILE_ERROR, &error)));
}

void contents_release(struct contents *contents) {
    for (unsigned turn = 0; turn < TURNS; turn++)
        pages_unmap(&contents->images[turn].memory);
    file_view_release(&contents->expected);
    file_view_release(&contents->sensitivity);
    free(contents->sorted);
}
