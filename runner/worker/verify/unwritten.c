#include "worker/verify/unwritten.h"

#include <math.h>
#include <string.h>

struct poison_search {
    const unsigned char *elements, *poison;
    size_t element_bytes;
    _Atomic bool has_found;
};

/* Looks for poisoned elements, a word at a time. XOR gives a zero element where the two agree.
 * Subtracting 1 from each element sets a highest bit that was clear only if there is such a zero.
 */
static void search_words(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    struct poison_search *search = argument;
    size_t bits = 8 * search->element_bytes;
    uint64_t ones = UINT64_MAX / (UINT64_MAX >> (64 - bits)), borrows = 0;
    for (size_t at = start * sizeof ones; at < end * sizeof ones; at += sizeof ones) {
        uint64_t word, poison;
        memcpy(&word, search->elements + at, sizeof word);
        memcpy(&poison, search->poison + at, sizeof poison);
        borrows |= ((word ^ poison) - ones) & ~(word ^ poison);
    }
    if (borrows & (ones << (bits - 1)))
        search->has_found = true;
}

/* Returns an index before which no element equals its poison. Usually only the last few remain. */
static size_t skip_written(struct thread_pool *pool, const struct device_buffer *buffer,
                           const unsigned char *elements) {
    size_t size = dtypes[buffer->info.type].size, words = buffer->memory->size / sizeof(uint64_t);
    struct poison_search search = {elements, buffer_data_initial(buffer->current), size, false};
    thread_pool_for(pool, words, 2 * sizeof(uint64_t), search_words, &search);
    return search.has_found ? 0 : words * sizeof(uint64_t) / size;
}

static bool list_suspects(struct execution *exec, struct device_buffer *buffer,
                          index_list *suspects, struct failure *failure) {
    if (buffer->info.role != ROLE_OUT ||
        (buffer->current->check != CHECK_WRITTEN && !exec->job->output_prefix))
        return true;
    const unsigned char *bytes = device_buffer_fetch(buffer, failure);
    if (!bytes)
        return false;
    for (size_t index = skip_written(exec->pool, buffer, bytes); index < buffer->info.count;
         index++)
        if (device_buffer_is_poison(buffer, bytes, index))
            LIST_ADD(NULL, *suspects, index);
    return true;
}

/* A suspect is an element that equalled its poison, and the job has run again with another poison
 * there. A suspect that has its earlier value again was written. One with a third value was either
 * skipped once, or varies and hit its poison by chance. Those count as unwritten only if there are
 * more of them than chance explains. */
static bool narrow_suspects(struct device_buffer *buffer, index_list *suspects, bool *is_settled,
                            struct failure *failure) {
    const unsigned char *bytes = suspects->count ? device_buffer_fetch(buffer, failure) : NULL;
    if (!bytes)
        return !suspects->count;
    size_t size = dtypes[buffer->info.type].size, kept = 0, changed = 0;
    EACH(index, *suspects) {
        const unsigned char *element = bytes + *index * size;
        bool is_a_poison = (*element == poison_byte(buffer->info.type, 0) ||
                            *element == poison_byte(buffer->info.type, 1)) &&
                           memcmp(element, element + 1, size - 1) == 0;
        changed += !is_a_poison;
    }
    double by_chance = (double)buffer->info.count * 4 / pow(256, (double)size) + (size < 4 ? 4 : 0);
    *is_settled = (double)changed > by_chance;
    EACH(index, *suspects)
        if (*is_settled || device_buffer_is_poison(buffer, bytes, *index))
            suspects->items[kept++] = *index;
    suspects->count = kept;
    return true;
}

bool find_unwritten(struct execution *exec, index_list *unwritten, struct failure *failure) {
    struct device_context *context = exec->context;
    unsigned rounds = 0;
    for (size_t i = 0; i < context->buffers.count; i++) {
        if (!list_suspects(exec, context->buffers.items[i], &unwritten[i], failure))
            return false;
        /* Narrow values that vary can hit two poisons in a row. */
        unsigned needed = !unwritten[i].count                                     ? 0
                          : dtypes[context->buffers.items[i]->info.type].size < 4 ? 4
                                                                                  : 1;
        rounds = needed > rounds ? needed : rounds;
    }
    for (bool goes_on = true; goes_on && rounds--;) {
        for (size_t i = 0; i < context->buffers.count; i++) {
            EACH(index, unwritten[i])
                buffer_data_swap_poison(context->buffers.items[i]->current, 0, *index);
            if (unwritten[i].count && !device_buffer_publish(context->buffers.items[i], failure))
                return false;
        }
        if (!execution_launch(exec, CACHE_WARM, 0, failure))
            return false;
        size_t left = 0;
        for (size_t i = 0; i < context->buffers.count; i++) {
            bool is_settled = false;
            if (!narrow_suspects(context->buffers.items[i], &unwritten[i], &is_settled, failure))
                return false;
            goes_on &= !is_settled;
            left += unwritten[i].count;
        }
        goes_on &= left > 0;
    }
    return true;
}
