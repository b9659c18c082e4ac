#include "worker/builtin_kernels.h"

#include <stdlib.h>

#include "job/buffer_init.h"

enum { BLOCK = 256, BLOCKS_A_UNIT = 8, MAX_ARGUMENTS = 16, MAX_SLOTS = 256 };

/* Each block counts itself, so a check that never ran cannot look like one that found nothing. */
struct tally {
    uint32_t finished_blocks, failed;
    float max_error;
};

struct slot_tallies {
    struct tally output, rest;
};

struct call {
    struct argument arguments[MAX_ARGUMENTS];
    struct memory *memories[MAX_ARGUMENTS];
    size_t count;
    unsigned stream;
    size_t shared_bytes;
};

static void add_scalar(struct call *call, enum dtype type, uint64_t bits) {
    call->arguments[call->count++] =
        (struct argument){ARGUMENT_SCALAR, "", .type = type, .scalar = bits};
}

static void add_number(struct call *call, size_t number) {
    add_scalar(call, TYPE_UINT64, number);
}

static void add_real(struct call *call, double real) {
    add_scalar(call, TYPE_DOUBLE,
               element_bits(TYPE_DOUBLE, (struct value){VALUE_REAL, .real = real}));
}

/* `offset` counts from the front guard. */
static void add_memory(struct call *call, struct memory *memory, size_t offset) {
    call->memories[call->count] = memory;
    call->arguments[call->count] = (struct argument){ARGUMENT_BUFFER, "", .buffer = call->count};
    call->count++;
    add_number(call, offset);
}

/* Adds the number of blocks to *blocks, unless that is NULL. */
static bool launch(struct rig *rig, const char *entry, struct call *call, size_t items,
                   bool is_timed, uint32_t *blocks, struct failure *failure) {
    size_t block = BLOCK < rig->info.max_block[0] ? BLOCK : rig->info.max_block[0];
    block = items == 1 || !rig->info.is_gpu ? 1 : block;
    size_t grid = round_up(items, block) / block,
           most = rig->info.limits[LIMIT_COMPUTE_UNITS] * BLOCKS_A_UNIT;
    struct operation operation = {
        .stream = call->stream,
        .arguments = {call->arguments, call->count, 0},
        .launch = {.block = {block, 1, 1},
                   .grid = {grid < most ? grid : most, 1, 1},
                   .shared_bytes = call->shared_bytes},
    };
    struct binding binding = {rig->assist->module,        &rig->assist->binary,   entry, &operation,
                              .memories = call->memories, .includes_guards = true};
    struct prepared_op *kernel = rig->driver->prepare(rig->device, &binding, NULL, failure);
    if (!kernel)
        return false;
    bool ok = rig->driver->enqueue(rig->device, kernel, is_timed, failure);
    rig->driver->discard(rig->device, kernel);
    if (blocks)
        *blocks += (uint32_t)operation.launch.grid[0];
    return ok;
}

bool assist_load(struct rig *rig, struct failure *failure) {
    if (rig->assist || !backends[rig->info.backend].has_blocks)
        return true;
    struct program program = builtin_kernels_program(&rig->arena, &rig->info);
    if (!(rig->tallies = rig_alloc(rig, MAX_SLOTS * sizeof(struct slot_tallies), failure)))
        return false;
    return (rig->assist = rig_load(rig, program_key(&program), failure)) != NULL;
}

bool assist_nothing(struct rig *rig, bool is_timed, struct failure *failure) {
    return launch(rig, "ks_nothing", &(struct call){0}, 1, is_timed, NULL, failure);
}

bool assist_read(struct rig *rig, struct memory *memory, struct failure *failure) {
    struct call call = {0};
    add_memory(&call, memory, memory->front);
    add_number(&call, memory->size);
    return launch(rig, "ks_read", &call, memory->size, false, NULL, failure);
}

/* A CPU driver gives each of its threads a stack and shared memory, so there the blocks wait until
 * every thread has one. They count themselves, on from where the last launch stopped. */
static bool launch_poison(struct rig *rig, const char *entry, struct call *call,
                          struct failure *failure) {
    enum { ALL_BLOCKS = 1 << 30 };
    size_t threads = rig->info.is_gpu ? 0 : rig->info.limits[LIMIT_COMPUTE_UNITS];
    add_memory(call, rig->tallies, 0);
    add_number(call, threads ? rig->poisoning_blocks + threads : 0);
    return launch(rig, entry, call, ALL_BLOCKS, false, &rig->poisoning_blocks, failure);
}

/* A GPU places a kernel's shared memory anywhere in what a multiprocessor has, so all of that is
 * filled. A CPU driver uses it from the start. */
bool assist_poison(struct rig *rig, unsigned stream, uint32_t word, size_t shared_bytes,
                   bool has_private_memory, struct failure *failure) {
    enum { SPARE_BYTES = 1024 };
    bool is_dynamic = backends[rig->info.backend].has_dynamic_shared;
    size_t most = rig->info.limits[LIMIT_SHARED_BYTES] - (is_dynamic ? 0 : SPARE_BYTES),
           size = 2 * shared_bytes + SPARE_BYTES;
    size = rig->info.is_gpu || size > most ? most : size;
    struct call of_private = {.stream = stream},
                of_shared = {.stream = stream, .shared_bytes = is_dynamic ? size : 0};
    if (!is_dynamic)
        of_shared.arguments[of_shared.count++] =
            (struct argument){ARGUMENT_LOCAL, "", .bytes = size};
    add_number(&of_shared, size / sizeof word);
    add_number(&of_shared, word);
    add_number(&of_private, word);
    return (!has_private_memory || launch_poison(rig, "ks_poison_private", &of_private, failure)) &&
           (!shared_bytes || launch_poison(rig, "ks_poison_shared", &of_shared, failure));
}

/* A call with a tally, the slot's elements, and what to hold them against. */
static struct call call_for(struct rig *rig, size_t tally_offset, const struct slot *slot,
                            struct memory *other) {
    struct call call = {0};
    add_memory(&call, rig->tallies, rig->tallies->front + tally_offset);
    add_memory(&call, slot->memory, slot->memory->front);
    add_memory(&call, other, other->front);
    return call;
}

/* An input's elements, and any buffer's guards. */
static bool launch_rest(struct rig *rig, size_t tally_offset, const struct slot *slot,
                        uint32_t *blocks, struct failure *failure) {
    const struct memory *memory = slot->memory;
    bool is_input = slot->buffer.role == ROLE_IN;
    struct memory *image = is_input ? slot->now->images[0].device : slot->device_guards;
    if (!image)
        return true;
    struct call call = call_for(rig, tally_offset, slot, image);
    add_memory(&call, slot->device_guards,
               slot->device_guards->front + slot_guard_offset(slot, slot->guard_turn));
    const size_t sizes[] = {memory->front, memory->size, memory->back, is_input ? memory->size : 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        add_number(&call, sizes[i]);
    return launch(rig, "ks_unchanged", &call, FRONT_GUARD_BYTES + sizes[3] / 16, false, blocks,
                  failure);
}

static bool launch_output(struct rig *rig, size_t tally_offset, const struct slot *slot,
                          uint32_t *blocks, struct failure *failure) {
    const struct dtype_info *type = &dtypes[slot->buffer.type];
    const struct contents *now = slot->now;
    struct memory *values = now->device_values,
                  *mask = now->device_mask ? now->device_mask : values;
    struct memory *other = now->check == CHECK_WRITTEN ? now->images[0].device : values;
    if (!other)
        return true;
    struct call call = call_for(rig, tally_offset, slot, other);
    if (values) {
        add_memory(&call, mask, mask->front);
        add_number(&call, now->device_mask != NULL);
    }
    add_number(&call, slot->buffer.count);
    add_number(&call, type->size);
    if (values) {
        add_number(&call, (size_t)type->digits);
        add_number(&call, (size_t)type->is_signed << (8 * type->size - 1));
        add_real(&call, now->truth.rtol);
        add_real(&call, now->truth.atol);
    }
    return launch(rig, values ? "ks_compare" : "ks_written", &call, slot->buffer.count + 1, false,
                  blocks, failure);
}

static bool passed(const struct tally *found, const struct tally *wanted) {
    return wanted->finished_blocks && found->finished_blocks == wanted->finished_blocks &&
           !found->failed;
}

bool assist_check(struct rig *rig, bool with_outputs, bool with_rest, struct assurance *assurances,
                  struct failure *failure) {
    size_t count = rig->slots.count < MAX_SLOTS ? rig->slots.count : MAX_SLOTS;
    size_t size = count * sizeof(struct slot_tallies);
    if (!rig->tallies || !rig->info.is_gpu || !count)
        return true;
    struct slot_tallies *wanted = memory_new(2, size), *found = wanted + count;
    bool ok = rig->driver->fill(rig->device, rig->tallies, rig->tallies->front, 0, size, failure);
    for (size_t i = 0; ok && i < count; i++) {
        const struct slot *slot = rig->slots.items[i];
        size_t at = i * sizeof *wanted;
        if (slot->device_guards && with_outputs)
            ok = launch_output(rig, at, slot, &wanted[i].output.finished_blocks, failure);
        if (ok && slot->device_guards && with_rest)
            ok = launch_rest(rig, at + sizeof(struct tally), slot, &wanted[i].rest.finished_blocks,
                             failure);
    }
    ok = ok &&
         rig->driver->read(rig->device, rig->tallies, rig->tallies->front, found, size, failure);
    for (size_t i = 0; ok && i < count; i++)
        assurances[i] =
            (struct assurance){passed(&found[i].output, &wanted[i].output),
                               passed(&found[i].rest, &wanted[i].rest), found[i].output.max_error};
    free(wanted);
    return ok;
}
