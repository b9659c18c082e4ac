#include "plan/lower/operation.h"

#include "backend/registry.h"
#include "plan/lower/argument.h"
#include "plan/lower/devices.h"
#include "plan/target/python.h"

/* Gives the size in bytes, or `fallback` if the file does not state it. */
static bool read_copy_size(struct bindings *bindings, const struct step *step, int which,
                           size_t unit, size_t fallback, size_t *size, struct error *error) {
    const struct expr *expr = step->sizes[which];
    struct value value;
    *size = fallback;
    return !expr || (bindings_evaluate(bindings, expr, &value, error) &&
                     value_to_size(value, 1, "a copy's size", expr->at, size, error) &&
                     (!__builtin_mul_overflow(*size, unit, size) ||
                      error_at(error, expr->at, "the size overflows")));
}

static bool check_bounds(const struct region *region, size_t pitch, const struct argument *end,
                         const struct buffer *buffer, struct location at, struct error *error) {
    if (pitch < region->width)
        return error_at(error, at, "a pitch cannot be less than the width");
    double last =
        (double)end->offset + (double)(region->height - 1) * (double)pitch + (double)region->width;
    return last <= (double)buffer_bytes(buffer) ||
           error_at(error, at, "the copy needs %.0f elements of '%s', which has %zu",
                    last / (double)dtypes[buffer->type].size, buffer->name, buffer->count);
}

/* Rows of one matrix can interleave without touching, so the rows are compared one by one. */
static bool rows_overlap(const struct region *region, size_t from, size_t to) {
    for (size_t read = 0, written = 0; read < region->height && written < region->height;) {
        size_t source = from + read * region->from_pitch, target = to + written * region->to_pitch;
        if (source < target + region->width && target < source + region->width)
            return true;
        *(source < target ? &read : &written) += 1;
    }
    return false;
}

static bool make_region(struct bindings *bindings, const struct step *step, const struct job *job,
                        struct operation *operation, struct error *error) {
    const struct argument *from = &operation->arguments.items[0], *to = from + 1;
    const struct buffer *source = &job->buffers.items[from->buffer],
                        *target = &job->buffers.items[to->buffer];
    struct location at = node_get(step->own, "copy")->at;
    struct region *region = &operation->region;
    size_t unit = dtypes[source->type].size;
    if (source->type != target->type)
        return error_at(error, at, "a copy does not convert: '%s' is of %s, and '%s' of %s",
                        source->name, dtypes[source->type].name, target->name,
                        dtypes[target->type].name);
    if (target->role == ROLE_IN) {
        error_at(error, at, "the copy changes '%s', whose role is in", target->name);
        return error_hint(error, "give it role: scratch, out or inout");
    }
    if (!read_copy_size(bindings, step, COPY_COUNT, unit, buffer_bytes(source) - from->offset,
                        &region->width, error) ||
        !read_copy_size(bindings, step, COPY_WIDTH, unit, region->width, &region->width, error) ||
        !read_copy_size(bindings, step, COPY_HEIGHT, 1, 1, &region->height, error) ||
        !read_copy_size(bindings, step, COPY_FROM_PITCH, unit, region->width, &region->from_pitch,
                        error) ||
        !read_copy_size(bindings, step, COPY_TO_PITCH, unit, region->width, &region->to_pitch,
                        error) ||
        !check_bounds(region, region->from_pitch, from, source, at, error) ||
        !check_bounds(region, region->to_pitch, to, target, at, error))
        return false;
    if (source != target || !rows_overlap(region, from->offset, to->offset))
        return true;
    error_at(error, at, "the copy's source and destination overlap in '%s'", source->name);
    return error_hint(error, "go through a scratch buffer");
}

static bool read_size(struct bindings *bindings, size_t slot, size_t least, size_t *size,
                      struct error *error) {
    const struct symbol *symbol = &bindings->symbols->all.items[slot];
    struct value value;
    return bindings_read(bindings, slot, &value, error) &&
           value_to_size(value, least, symbol->name, symbol->at, size, error);
}

static bool read_shape(struct bindings *bindings, size_t slot, size_t *sizes, struct error *error) {
    for (size_t i = 0; i < SHAPE_DIMENSIONS; i++)
        if (!read_size(bindings, slot + i, 1, &sizes[i], error))
            return false;
    return true;
}

static bool make_geometry(struct bindings *bindings, const struct launch_spec *spec,
                          struct launch *launch, struct error *error) {
    struct value block_x;
    if (!bindings_read(bindings, spec->block, &block_x, error) ||
        !read_shape(bindings, spec->items, launch->items, error))
        return false;
    if (!value_equal(block_x, value_word("auto")))
        return read_shape(bindings, spec->block, launch->block, error) &&
               read_shape(bindings, spec->grid, launch->grid, error);
    if (launch_has_items(spec))
        return true;
    error_at(error, bindings->symbols->all.items[spec->grid].at,
             "a grid needs a block size, and the block is 'auto'");
    return error_hint(error, "give 'block' a size, or write 'items' in place of 'grid'");
}

/* For a kernel whose compiler chooses the block. With `items`, `block` only divides them. */
static bool make_grid(struct bindings *bindings, const struct launch_spec *spec,
                      struct launch *launch, struct error *error) {
    struct value grid_x;
    const struct symbol *symbols = bindings->symbols->all.items;
    if (launch->cluster[0])
        return error_at(error, symbols[spec->cluster].at,
                        "a Triton kernel gets its clusters from the define num_ctas");
    if (!bindings_read(bindings, spec->grid, &grid_x, error))
        return false;
    if (!value_equal(grid_x, value_word("auto")))
        return read_shape(bindings, spec->grid, launch->grid, error);
    error_at(error, symbols[spec->items].at, "a Triton kernel needs a 'grid'");
    return error_hint(error, "such as launch: {grid: ceil_div(n, BLOCK)}");
}

static bool make_stream(struct bindings *bindings, const struct expr *expr, unsigned *stream,
                        struct error *error) {
    struct value value;
    size_t number = 0;
    if (!expr)
        return true;
    if (!bindings_evaluate(bindings, expr, &value, error) ||
        !value_to_size(value, 0, "a stream", expr->at, &number, error))
        return false;
    *stream = (unsigned)number + 1;
    return number + 1 < STREAM_COUNT ||
           error_at(error, expr->at, "streams go from 0 to %d, and here it is %zu",
                    STREAM_COUNT - 2, number);
}

static bool make_options(struct bindings *bindings, const struct launch_spec *spec,
                         struct launch *launch, struct error *error) {
    size_t *cluster = launch->cluster;
    int is_cooperative = 0;
    struct value carveout = value_word("auto");
    if ((spec->cluster && !read_shape(bindings, spec->cluster, cluster, error)) ||
        (spec->cooperative &&
         !bindings_choice(bindings, spec->cooperative, &is_cooperative, error)) ||
        (spec->carveout && !bindings_read(bindings, spec->carveout, &carveout, error)))
        return false;
    if (cluster[0] == 1 && cluster[1] == 1 && cluster[2] == 1)
        cluster[0] = cluster[1] = cluster[2] = 0;
    launch->is_cooperative = is_cooperative;
    launch->has_carveout = !value_equal(carveout, value_word("auto"));
    launch->carveout = launch->has_carveout ? (unsigned)carveout.integer : 0;
    return !launch->has_carveout ||
           (carveout.kind == VALUE_INTEGER && carveout.integer >= 0 && carveout.integer <= 100) ||
           error_at(error, bindings->symbols->all.items[spec->carveout].at,
                    "a carveout is 'auto' or a whole number from 0 to 100, and here it is '%s'",
                    value_string(bindings->arena, carveout));
}

static bool make_team(struct bindings *bindings, const struct launch_spec *spec, bool has_grids,
                      struct launch *launch, struct error *error) {
    int pinning = PINNING_AUTO;
    if (bindings->symbols->all.items[spec->threads].kind == SYMBOL_ABSENT)
        return true;
    bool ok = read_size(bindings, spec->threads, 1, &launch->threads, error) &&
              (!spec->pin || has_grids || bindings_choice(bindings, spec->pin, &pinning, error));
    launch->pinning = (enum pinning)pinning;
    return ok;
}

bool jobs_make_operation(const struct job_maker *maker, const struct step *step, struct job *job,
                         struct operation *operation, struct error *error) {
    struct bindings *bindings = maker->bindings;
    bool takes_stream = python_takes_stream(step), sees_host_memory = false, sees_device = false;
    *operation =
        (struct operation){.kind = step->kind, .launch.shares_cores = step->task != SCOPE_CASE};
    if (!jobs_make_arguments(maker, step, job, &operation->arguments, error))
        return false;
    EACH_LEAF(argument, operation->arguments) {
        takes_stream |= argument->kind == ARGUMENT_STREAM;
        if (argument->kind == ARGUMENT_BUFFER)
            *(placement_is_on_host(job->buffers.items[argument->buffer].placement)
                  ? &sees_host_memory
                  : &sees_device) = true;
    }
    bool has_grids = backends[job->backend]->has_grids;
    operation->uses_host_memory =
        has_grids && step->kind == OPERATION_CALL && (sees_host_memory || step->takes_host_memory);
    operation->is_beside = has_grids && step_may_run_beside(step) && !takes_stream &&
                           (step->takes_host_memory || !sees_device);
    operation->waits =
        step->kind == OPERATION_CALL && !operation->is_beside &&
        (!takes_stream || step->takes_host_memory || (sees_host_memory && !step->stream));
    if (!make_stream(bindings, step->stream, &operation->stream, error) ||
        !devices_place_operation(maker, step, job, operation, error))
        return false;
    struct launch *launch = &operation->launch;
    if (step->kind == OPERATION_COPY)
        return make_region(bindings, step, job, operation, error);
    if (step->kind == OPERATION_KERNEL && !make_options(bindings, &step->launch, launch, error))
        return false;
    if (!has_grids || step->kind == OPERATION_CALL)
        return make_team(bindings, &step->launch, has_grids, launch, error);
    if (languages[step->language]->specializes)
        return make_grid(bindings, &step->launch, launch, error);
    return make_geometry(bindings, &step->launch, launch, error) &&
           read_size(bindings, step->launch.shared, 0, &launch->shared_bytes, error);
}
