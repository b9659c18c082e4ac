#include "worker/device/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/pages.h"
#include "base/clock.h"
#include "worker/device/context.h"

/* A kernel's constant and shared copies come from global memory. */
static struct buffer as_stored(const struct buffer *info) {
    struct buffer stored = *info;
    if (stored.placement == PLACEMENT_CONSTANT || stored.placement == PLACEMENT_SHARED)
        stored.placement = PLACEMENT_GLOBAL;
    stored.placement_is_stated = false;
    stored.symbol = NULL;
    stored.image = (struct image_format){0};
    return stored;
}

uint64_t device_buffer_key(const struct buffer *info) {
    struct buffer kept = {info->name,
                          info->type,
                          info->count,
                          info->role,
                          as_stored(info).placement,
                          .image = {info->image.channels, .is_scaled = info->image.is_scaled},
                          .device = info->device,
                          .pages = info->pages};
    if (info->image.channels)
        memcpy(kept.shape, info->shape, sizeof kept.shape);
    return buffer_key(&kept);
}

/* Around an input, the guard patterns read as huge, as hugely negative and as NaN, so that a stray
 * read spoils a sum, a minimum or a maximum. Around an output they read as tiny, so that adding to
 * them shows. Guards differ between buffers, so that copying one over another shows. */
static unsigned char guard_byte(const struct buffer *info, unsigned pattern, size_t at,
                                uint64_t random) {
    enum { TINY = 0x08, LARGE = 0x64, NEGATIVE = 0xe4, ALL_ONES = 0xff };
    static const unsigned char of_in[PATTERN_COUNT] = {LARGE, NEGATIVE, ALL_ONES},
                               of_inout[PATTERN_COUNT] = {TINY, NEGATIVE, LARGE};
    unsigned lowest = info->role == ROLE_IN      ? of_in[pattern]
                      : info->role == ROLE_INOUT ? of_inout[pattern]
                                                 : TINY;
    if (lowest == ALL_ONES)
        return !dtypes[info->type].is_signed ? 0
               : at % 4                      ? ALL_ONES
                                             : (unsigned char)(NEGATIVE + random % 16);
    return (unsigned char)(lowest + random % 16);
}

static void make_guards(struct device_buffer *buffer) {
    size_t size = device_buffer_guard_offset(buffer, 1);
    uint64_t seed = hash_string(0, buffer->info.name);
    buffer->guards = arena_new(&buffer->arena, PATTERN_COUNT, size);
    for (size_t at = 0; at < PATTERN_COUNT * size; at++)
        buffer->guards[at] = guard_byte(&buffer->info, (unsigned)(at / size), at % size,
                                        hash_number(seed, at % size));
}

static bool copy_to_device(struct device_context *context, struct memory **copy, const void *bytes,
                           size_t size, struct failure *failure) {
    if (bytes && !*copy)
        *copy = context_alloc(context, size ? size : 1, failure);
    return !bytes ||
           (*copy && (!size || context->driver->write(context_device(context), *copy,
                                                      (*copy)->front, bytes, size, failure)));
}

static void drop_copies(struct device_context *context, struct buffer_data *data) {
    for (unsigned pattern = 0; pattern < PATTERN_COUNT; pattern++)
        context_free(context, &data->initial[pattern].device);
    context_free(context, &data->device_values);
    context_free(context, &data->device_mask);
}

static void free_data(struct device_context *context, struct buffer_data *data) {
    drop_copies(context, data);
    buffer_data_release(data);
    free(data);
}

struct device_buffer *device_buffer_new(struct device_context *context, const struct buffer *info,
                                        bool with_copies, struct failure *failure) {
    struct device_buffer *buffer = memory_new(1, sizeof *buffer);
    buffer->context = context;
    buffer->key = device_buffer_key(info);
    struct buffer parts = buffer_of_parts(info);
    buffer->info = (struct buffer){arena_string(&buffer->arena, info->name), parts.type,
                                   parts.count, .role = info->role};
    buffer->guard_pattern = -1;
    if ((buffer->memory = context->driver->alloc(context_device(context), info, failure))) {
        make_guards(buffer);
        if (!with_copies || buffer->memory->host ||
            copy_to_device(context, &buffer->device_guards, buffer->guards,
                           device_buffer_guard_offset(buffer, PATTERN_COUNT), failure))
            return buffer;
    }
    device_buffer_free(buffer);
    return NULL;
}

void device_buffer_free(struct device_buffer *buffer) {
    if (!buffer)
        return;
    EACH(data, buffer->owned)
        free_data(buffer->context, *data);
    context_free(buffer->context, &buffer->device_guards);
    context_free(buffer->context, &buffer->memory);
    pages_unmap(&buffer->fetched);
    free(buffer->owned.items);
    free(buffer->of_input.items);
    arena_release(&buffer->arena);
    free(buffer);
}

/* The target is pageable memory that has been written, so that the time includes no page faults. */
static bool time_download(struct device_context *context, struct device_buffer *buffer,
                          double *download_ms, struct failure *failure) {
    struct memory *memory = buffer->memory, host;
    if (!host_memory_map(&host, memory->size, failure))
        return false;
    memset(host.host, 0, memory->size);
    bool ok = context->driver->fill(context_device(context), memory, memory->front, 0, memory->size,
                                    failure) &&
              context_wait(context, failure);
    int64_t start = clock_ns();
    ok = ok && context->driver->read(context_device(context), memory, memory->front, host.host,
                                     memory->size, failure);
    *download_ms = clock_ms_since(start);
    pages_unmap(&host);
    return ok;
}

static bool time_transfers(struct device_context *context, struct device_buffer *buffer,
                           struct buffer_data *data, struct failure *failure) {
    struct memory *memory = buffer->memory;
    buffer->current = NULL;
    if (role_is_checked(buffer->info.role) &&
        !time_download(context, buffer, &data->download_ms, failure))
        return false;
    if (buffer->info.role == ROLE_OUT || !buffer_data_initial(data))
        return true;
    int64_t start = clock_ns();
    bool ok = context->driver->write(context_device(context), memory, memory->front,
                                     buffer_data_initial(data), memory->size, failure);
    data->upload_ms = clock_ms_since(start);
    return ok;
}

/* If the device has no room for the copies, the host resets and checks, which is only slower. */
static bool make_copies(struct device_context *context, const struct device_buffer *buffer,
                        struct buffer_data *data, struct failure *failure) {
    size_t size = buffer->memory->size;
    const struct expected *expected = &data->expected;
    bool compares = data->check == CHECK_EXPECTED && !data->has_any_order;
    bool ok = true;
    for (struct initial_data *initial = data->initial;
         ok && initial < data->initial + PATTERN_COUNT; initial++)
        ok = copy_to_device(context, &initial->device, initial->memory.host, size, failure);
    if (ok &&
        (!compares ||
         (copy_to_device(context, &data->device_values, expected->values, size, failure) &&
          copy_to_device(context, &data->device_mask, expected->mask, expected->count, failure))))
        return true;
    drop_copies(context, data);
    return !failure->is_fatal;
}

static uint64_t buffer_data_key(const struct job *job, size_t input, size_t position) {
    struct buffer stored = as_stored(&job_input(job, input).buffers[position]);
    return hash_number(buffer_key(&stored), job->output_prefix != NULL);
}

static void drop_unwanted(struct device_context *context, struct device_buffer *buffer,
                          const struct job *job, size_t position) {
    size_t kept = 0;
    EACH(data, buffer->owned) {
        bool is_wanted = false;
        for (size_t input = 0; input < job_input_count(job); input++)
            is_wanted |= (*data)->key == buffer_data_key(job, input, position);
        if (is_wanted) {
            buffer->owned.items[kept++] = *data;
            continue;
        }
        buffer->current = buffer->current == *data ? NULL : buffer->current;
        free_data(context, *data);
    }
    buffer->owned.count = kept;
}

static struct buffer_data *find_or_make(struct device_context *context,
                                        struct device_buffer *buffer, const struct job *job,
                                        size_t input, size_t position, struct failure *failure) {
    uint64_t key = buffer_data_key(job, input, position);
    EACH(data, buffer->owned)
        if ((*data)->key == key)
            return *data;
    struct buffer_data *made = memory_new(1, sizeof *made);
    const struct buffer_data *first = input ? buffer->of_input.items[FIRST_INPUT] : NULL;
    if (!buffer_data_init(made, job, input, position, first, failure) ||
        !(first || buffer->memory->host || time_transfers(context, buffer, made, failure)) ||
        !(!buffer->device_guards || make_copies(context, buffer, made, failure))) {
        free_data(context, made);
        return NULL;
    }
    made->key = key;
    LIST_ADD(NULL, buffer->owned, made);
    return made;
}

bool device_buffer_stage(struct device_buffer *buffer, const struct job *job, size_t position,
                         struct failure *failure) {
    const struct buffer *declared = &job->buffers.items[position];
    buffer->declared =
        (struct buffer){buffer->info.name, declared->type, declared->count, .rank = declared->rank};
    memcpy(buffer->declared.shape, declared->shape, sizeof declared->shape);
    drop_unwanted(buffer->context, buffer, job, position);
    buffer->of_input.count = 0;
    for (size_t input = 0; input < job_input_count(job); input++) {
        struct buffer_data *data =
            find_or_make(buffer->context, buffer, job, input, position, failure);
        if (!data)
            return false;
        LIST_ADD(NULL, buffer->of_input, data);
    }
    return true;
}

struct element_name device_buffer_element(const struct device_buffer *buffer, ptrdiff_t index) {
    const struct buffer *declared = &buffer->declared;
    struct text text = {0};
    const char *part = "";
    if (dtype_is_complex(declared->type)) {
        part = index % 2 ? ".imag" : ".real";
        index = (index - (index % 2 != 0)) / 2;
    }
    bool has_indices = declared->rank > 1 && index >= 0 && (size_t)index < declared->count;
    text_format(&text, "%s[", declared->name);
    if (!has_indices)
        text_format(&text, "%td", index);
    for (size_t i = 0, stride = declared->count; has_indices && i < declared->rank; i++) {
        stride /= declared->shape[i];
        text_format(&text, "%s%zu", i ? ", " : "", (size_t)index / stride % declared->shape[i]);
    }
    struct element_name name;
    snprintf(name.text, sizeof name.text, "%s]%s", text.bytes, part);
    text_release(&text);
    return name;
}

/* Writes `size` bytes to `to`. They come from the device's `copy` if there is one, and else from
 * `host`, in both cases from `start` on. */
static bool place(struct device_context *context, struct memory *to, size_t offset, size_t size,
                  const unsigned char *host, struct memory *copy, size_t start,
                  struct failure *failure) {
    if (to->host)
        memcpy(to->host + offset, host + start, size);
    if (to->host || !size)
        return true;
    return copy ? context->driver->copy(context_device(context), to, offset, copy,
                                        copy->front + start, size, failure)
                : context->driver->write(context_device(context), to, offset, host + start, size,
                                         failure);
}

bool device_buffer_set_guards(struct device_buffer *buffer, unsigned pattern,
                              struct failure *failure) {
    struct memory *memory = buffer->memory;
    bool alternates = buffer->info.role == ROLE_IN || buffer->info.role == ROLE_INOUT;
    int wanted = alternates ? (int)(pattern % PATTERN_COUNT) : 0;
    if (buffer->guard_pattern == wanted)
        return true;
    buffer->guard_pattern = wanted;
    size_t start = device_buffer_guard_offset(buffer, wanted);
    return place(buffer->context, memory, 0, memory->front, buffer->guards, buffer->device_guards,
                 start, failure) &&
           place(buffer->context, memory, memory->front + memory->size, memory->back,
                 buffer->guards, buffer->device_guards, start + memory->front, failure);
}

/* Only an output with expected values has initial elements for more than one pattern. */
void device_buffer_choose_reset(struct device_buffer *buffer, unsigned pattern) {
    const struct buffer_data *current = buffer->current;
    bool is_output = buffer->info.role == ROLE_OUT;
    const struct initial_data *initial =
        &current
             ->initial[is_output && current->check == CHECK_EXPECTED ? pattern % PATTERN_COUNT : 0];
    buffer->initial = initial->memory.host ? initial : NULL;
    buffer->filler = is_output ? poison_byte(buffer->info.type, pattern) : 0;
}

bool device_buffer_reset(struct device_buffer *buffer, unsigned pattern, struct failure *failure) {
    struct memory *memory = buffer->memory;
    device_buffer_choose_reset(buffer, pattern);
    if (buffer->initial)
        return place(buffer->context, memory, memory->front, memory->size,
                     buffer->initial->memory.host, buffer->initial->device, 0, failure);
    if (!memory->host)
        return buffer->context->driver->fill(context_device(buffer->context), memory, memory->front,
                                             buffer->filler, memory->size, failure);
    memset(memory->host + memory->front, buffer->filler, memory->size);
    return true;
}

bool device_buffer_is_poison(const struct device_buffer *buffer, const unsigned char *elements,
                             size_t index) {
    size_t size = dtypes[buffer->info.type].size, at = index * size;
    return buffer->info.role == ROLE_OUT &&
           elements[at] == (buffer->initial ? buffer->initial->memory.host[at] : buffer->filler) &&
           memcmp(elements + at, elements + at + 1, size - 1) == 0;
}

bool device_buffer_publish(struct device_buffer *buffer, struct failure *failure) {
    struct initial_data *initial = buffer->current->initial;
    return !initial->device || copy_to_device(buffer->context, &initial->device,
                                              initial->memory.host, buffer->memory->size, failure);
}

const unsigned char *device_buffer_fetch(struct device_buffer *buffer, struct failure *failure) {
    struct memory *memory = buffer->memory;
    size_t extent = memory_extent(memory);
    if (memory->host)
        return memory->host + memory->front;
    bool ok = (buffer->fetched.host || host_memory_map(&buffer->fetched, extent, failure)) &&
              buffer->context->driver->read(context_device(buffer->context), memory, 0,
                                            buffer->fetched.host, extent, failure);
    return ok ? buffer->fetched.host + memory->front : NULL;
}
