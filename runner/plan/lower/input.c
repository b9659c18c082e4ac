/* The values of a case's inputs after the first. */
#include "backend/api/backend.h"
#include "plan/lower/job.h"

/* An `expected` file belongs to the first input. */
void jobs_redraw(const struct job_maker *maker, struct buffer *buffers) {
    size_t count = maker->draw.kind == INPUT_FIRST ? 0 : maker->target->buffers.count;
    bool differs = false;
    for (size_t i = 0; i < count; i++)
        if (init_is_drawn(buffers[i].init.kind)) {
            buffers[i].init.seed = hash_number(buffers[i].init.seed, maker->draw.seed);
            differs = true;
        }
    for (size_t i = 0; differs && i < count; i++)
        if (buffers[i].check == CHECK_EXPECTED) {
            buffers[i].check = CHECK_NONE;
            buffers[i].expected = (struct data_file){0};
        }
}

/* Reals grow to 128, past where expf overflows. Integers fill a byte, and if wider go beyond it.
 * Only a reference on the host can show safely that integers are indices. 0 leaves a buffer be. */
static double harder_size(const struct job_maker *maker, const struct buffer *buffer,
                          bool has_half_output) {
    const struct target *target = maker->target;
    const struct dtype_info *type = &dtypes[buffer->type];
    enum input_kind kind = maker->draw.kind;
    if (!target_has(target, SCOPE_REFERENCE) && !target_has(target, SCOPE_CHECK))
        return 0;
    if (type->is_real)
        return kind == INPUT_HARDER || kind == INPUT_HARDER_REALS ? 32
               : kind == INPUT_SMALL_REALS && has_half_output     ? 0.25
                                                                  : 0;
    bool can_trap = target_has(target, SCOPE_REFERENCE) &&
                    backends[target->tasks[SCOPE_REFERENCE].backend].trap_flags[0];
    return kind != INPUT_HARDER || !can_trap ? 0 : buffer->type == TYPE_INT8 ? 128 : 255.5;
}

/* What a setup has filled is no longer random, and stays as the setup made it. */
void jobs_harden(const struct job_maker *maker, struct buffer *buffers) {
    const struct target *target = maker->target;
    bool has_half_output = false;
    for (size_t i = 0; i < target->buffers.count; i++)
        has_half_output |= role_is_checked(buffers[i].role) && buffers[i].type == TYPE_HALF;
    for (size_t i = 0; i < target->buffers.count; i++) {
        struct buffer_init *init = &buffers[i].init;
        double size = harder_size(maker, &buffers[i], has_half_output);
        if (size && target->buffers.items[i].has_default_init && init->kind == INIT_RANDOM)
            *init = (struct buffer_init){maker->draw.is_spiked ? INIT_SPIKED : INIT_HARDER,
                                         init->seed, .to = {VALUE_REAL, .real = size}};
    }
}
