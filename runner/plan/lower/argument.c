#include "plan/lower/argument.h"

#include "backend/registry.h"
#include "experiment/keys_and_defaults.h"
#include "job/buffer_init.h"

struct argument_maker {
    struct arena *arena;
    struct bindings *bindings;
    const struct step *step;
    struct job *job;
    /* Host code that only gives or judges values gets the buffer of an image or a tensor map. */
    bool unwraps_views;
};

static bool locate(struct bindings *bindings, const struct expr *expr, size_t *buffer,
                   double *offset, struct error *error) {
    struct expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_NAME) {
        *buffer = expr->slot - bindings->symbols->all.count;
        return true;
    }
    if (expr->kind == EXPR_IF) {
        bool holds;
        return bindings_test(bindings, operands[0], &holds, error) &&
               locate(bindings, operands[holds ? 1 : 2], buffer, offset, error);
    }
    struct value step;
    if (!bindings_number(bindings, operands[1], "an offset", &step, error))
        return false;
    *offset += expr->kind == EXPR_ADD ? value_real(step) : -value_real(step);
    return locate(bindings, operands[0], buffer, offset, error);
}

static bool check_reachable(const struct buffer *buffer, const struct step *step, bool is_member,
                            struct location at, struct error *error) {
    if (buffer->placement == PLACEMENT_HOST && step->kind == OPERATION_KERNEL) {
        error_at(error, at, "a kernel cannot reach '%s' in host memory", buffer->name);
        return error_hint(error, "copy it to another buffer first, or make it pinned");
    }
    return !placement_is_table(buffer->placement) || (step->kind != OPERATION_CALL && !is_member) ||
           error_at(error, at, "%s cannot take '%s' in %s memory",
                    is_member ? "this form of argument" : "a call", buffer->name,
                    placement_names[buffer->placement]);
}

static bool make_pointer(const struct argument_maker *maker, const struct expr *expr,
                         bool is_member, struct argument *argument, struct error *error) {
    double sum = 0;
    size_t offset;
    if (!locate(maker->bindings, expr, &argument->buffer, &sum, error) ||
        !value_to_size(value_number(sum), 0, "an offset", expr->at, &offset, error))
        return false;
    const struct buffer *buffer = &maker->job->buffers.items[argument->buffer];
    argument->offset = offset * dtypes[buffer->type].size;
    if (offset >= buffer->count)
        return error_at(error, expr->at,
                        "the offset %zu is past the end of '%s', which has %zu elements", offset,
                        buffer->name, buffer->count);
    if (offset && placement_is_table(buffer->placement))
        return error_at(error, expr->at, "a buffer in %s memory cannot be passed with an offset",
                        placement_names[buffer->placement]);
    return check_reachable(buffer, maker->step, is_member, expr->at, error);
}

static bool make_scalar(struct bindings *bindings, const struct argument_spec *spec,
                        struct argument *argument, struct error *error) {
    struct value value;
    if (!bindings_type(bindings, spec->type, &argument->type, error) ||
        !bindings_element(bindings, spec->expr, argument->type, &value, error))
        return false;
    if (dtype_is_complex(argument->type)) {
        error_at(error, spec->at, "a scalar cannot be complex");
        return error_hint(error, "pass its parts as a vector, such as %s2: [1, 0]",
                          dtypes[dtype_part(argument->type)].name);
    }
    argument->scalar = element_bits(argument->type, value);
    return true;
}

static bool evaluate_size(struct bindings *bindings, const struct expr *expr, size_t least,
                          const char *what, size_t *size, struct error *error) {
    struct value value;
    return bindings_evaluate(bindings, expr, &value, error) &&
           value_to_size(value, least, what, expr->at, size, error);
}

/* OpenCL gives three lanes the room of four. CUDA does not, and aligns nothing beyond 16 bytes. */
static size_t vector_alignment(const struct backend *backend, argument_list lanes) {
    size_t lane = dtypes[lanes.items[0].type].size, size = lanes.count * lane;
    if (backend->pads_vectors)
        return lanes.count == 3 ? 4 * lane : size;
    return lanes.count == 3 ? lane : size < 16 ? size : 16;
}

static bool make_tensor_map(const struct argument_maker *maker, const struct argument_spec *spec,
                            const struct buffer *buffer, struct argument *argument,
                            struct error *error) {
    struct tensor_map *map = &argument->tensor_map;
    if (spec->settings.count != buffer->rank) {
        error_at(error, spec->at, "the box has %zu dimensions, and the shape of '%s' has %zu",
                 spec->settings.count, buffer->name, buffer->rank);
        return buffer->rank == 1 &&
               error_hint(error, "give the buffer a shape, such as [rows, cols]");
    }
    for (size_t i = 0; i < buffer->rank; i++)
        if (!evaluate_size(maker->bindings, spec->settings.items[i], 1, "a box's size",
                           &map->box[i], error))
            return false;
    if (!evaluate_size(maker->bindings, spec->expr, 0, "a swizzle", &map->swizzle_bytes, error))
        return false;
    argument->alignment = maker->job->device ? maker->job->device->tensor_map_alignment : 0;
    size_t bytes = map->swizzle_bytes;
    return bytes == 0 || bytes == 32 || bytes == 64 || bytes == 128 ||
           error_at(error, spec->expr->at,
                    "a swizzle is 0, 32, 64 or 128 bytes, and here it is %zu", bytes);
}

/* Evaluates each of an image's settings that is a word, to its position among its key's words. */
static bool choose_settings(struct bindings *bindings, const struct argument_spec *spec,
                            int *choices, struct error *error) {
    for (size_t i = IMAGE_FILTER; i < IMAGE_SETTINGS; i++) {
        const struct expr *expr = spec->settings.items[i];
        const char *key = image_fields[1 + i].name;
        struct value value;
        if (!bindings_evaluate(bindings, expr, &value, error) ||
            !node_choice(
                node_scalar(bindings->arena, value_string(bindings->arena, value), expr->at),
                mode_words(bindings->arena, key), key, &choices[i], error))
            return false;
    }
    return true;
}

static bool check_image(const struct buffer *buffer, struct sampler sampler, struct location at,
                        struct error *error) {
    const struct dtype_info *type = &dtypes[buffer->type];
    size_t extent[3];
    if (type->is_real ? buffer->type != TYPE_FLOAT && buffer->type != TYPE_HALF : type->size > 4)
        return error_at(
            error, at, "an image holds float, half or integers of up to 32 bits, and '%s' is of %s",
            buffer->name, type->name);
    if (buffer->placement != PLACEMENT_GLOBAL)
        return error_at(error, at, "an image's buffer must be in global memory");
    if (buffer->shape[buffer->rank - 1] % buffer->image.channels)
        return error_at(error, at, "the last dimension of '%s' is no multiple of its %u channels",
                        buffer->name, buffer->image.channels);
    if (image_extent(buffer, extent) > COUNT_OF(extent))
        return error_at(error, at, "an image has up to 3 dimensions, besides its channels");
    if (buffer->image.is_scaled && (type->is_real || type->size > 2))
        return error_at(error, at, "only integers of 8 or 16 bits can be %s, and '%s' is of %s",
                        sampler.filter == FILTER_LINEAR && !type->is_real ? "filtered" : "scaled",
                        buffer->name, type->name);
    if (sampler.is_writable && (sampler.filter || sampler.edge || sampler.is_normalized))
        return error_at(error, at,
                        "'%s' is an output, so its image is written, and has no 'filter', 'edge' "
                        "or 'normalized'",
                        buffer->name);
    return sampler.is_normalized || (sampler.edge != EDGE_WRAP && sampler.edge != EDGE_MIRROR) ||
           error_at(error, at, "'edge: %s' needs 'normalized: true'", edge_names[sampler.edge]);
}

static bool make_image(const struct argument_maker *maker, const struct argument_spec *spec,
                       struct buffer *buffer, struct argument *argument, struct error *error) {
    int choices[IMAGE_SETTINGS];
    size_t channels;
    if (!evaluate_size(maker->bindings, spec->settings.items[IMAGE_CHANNELS], 1, "the channels",
                       &channels, error) ||
        !choose_settings(maker->bindings, spec, choices, error))
        return false;
    if (channels != 1 && channels != 2 && channels != 4)
        return error_at(error, spec->settings.items[IMAGE_CHANNELS]->at,
                        "an image has 1, 2 or 4 channels, and here it has %zu", channels);
    argument->sampler = (struct sampler){(enum filter)choices[IMAGE_FILTER],
                                         (enum edge)choices[IMAGE_EDGE], choices[IMAGE_NORMALIZED],
                                         role_is_checked(buffer->role) ||
                                             (buffer->role == ROLE_SCRATCH && !spec->is_sampled)};
    bool is_scaled = choices[IMAGE_SCALED] ||
                     (argument->sampler.filter == FILTER_LINEAR && !dtypes[buffer->type].is_real);
    if (buffer->image.channels &&
        (buffer->image.channels != channels || buffer->image.is_scaled != is_scaled))
        return error_at(error, spec->at, "all images of '%s' must agree in 'channels' and 'scaled'",
                        buffer->name);
    buffer->image = (struct image_format){(unsigned)channels, .is_scaled = is_scaled};
    return check_image(buffer, argument->sampler, spec->at, error);
}

static bool make_view(const struct argument_maker *maker, const struct argument_spec *spec,
                      struct argument *argument, struct error *error) {
    const struct argument *member = argument->members.items;
    struct buffer *buffer = &maker->job->buffers.items[member->buffer];
    if (member->offset)
        return error_at(error, spec->members.items[0].at,
                        "an image or a tensor map covers a whole buffer, so it takes no offset");
    if (maker->unwraps_views) {
        *argument = *member;
        return true;
    }
    return (spec->kind == ARGUMENT_IMAGE ? make_image(maker, spec, buffer, argument, error)
                                         : make_tensor_map(maker, spec, buffer, argument, error));
}

static bool make_all(const struct argument_maker *maker, argument_specs specs, bool are_members,
                     argument_list *arguments, struct error *error);

static bool make_argument(const struct argument_maker *maker, const struct argument_spec *spec,
                          bool is_member, struct argument *argument, struct error *error) {
    *argument = (struct argument){spec->kind, .text = spec->text};
    if (!make_all(maker, spec->members, true, &argument->members, error))
        return false;
    if (spec->is_vector)
        argument->alignment = vector_alignment(backends[maker->job->backend], argument->members);
    switch (spec->kind) {
    case ARGUMENT_BUFFER: return make_pointer(maker, spec->expr, is_member, argument, error);
    case ARGUMENT_SCALAR: return make_scalar(maker->bindings, spec, argument, error);
    case ARGUMENT_LOCAL:
        return evaluate_size(maker->bindings, spec->expr, 1, "a local array's size",
                             &argument->local_bytes, error);
    case ARGUMENT_TENSOR_MAP:
    case ARGUMENT_IMAGE: return make_view(maker, spec, argument, error);
    default: return true;
    }
}

static bool make_all(const struct argument_maker *maker, argument_specs specs, bool are_members,
                     argument_list *arguments, struct error *error) {
    LIST_EXPECT(maker->arena, *arguments, specs.count);
    EACH(spec, specs) {
        struct argument argument;
        if (!make_argument(maker, spec, are_members, &argument, error))
            return false;
        LIST_ADD(maker->arena, *arguments, argument);
    }
    return true;
}

bool jobs_make_arguments(const struct job_maker *maker, const struct step *step, struct job *job,
                         argument_list *arguments, struct error *error) {
    bool unwraps_views = step->takes_host_memory || (step->task != SCOPE_CASE &&
                                                     backends[job->backend]->kernels_are_host_code);
    return make_all(
        &(struct argument_maker){maker->arena, maker->bindings, step, job, unwraps_views},
        step->arguments, false, arguments, error);
}
