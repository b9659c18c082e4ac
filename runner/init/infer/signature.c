/* Reads the kernel's template parameters and parameters, and refuses types that cannot be passed.
 */
#include <ctype.h>
#include <string.h>

#include "backend/api/source.h"
#include "backend/registry.h"
#include "base/c_text.h"
#include "init/infer/inference.h"

/* The arguments of the first place where the source itself uses the template. */
static token_range_list find_instance(const struct trace *trace) {
    struct token_range all = trace->unit.tokens;
    for (const struct token *token = all.start; token < all.end; token++)
        if (token_is(token, trace->kernel->own_name->text) && token_is(token + 1, "<") &&
            token[1].closer)
            return tokens_split(trace->arena, token_inside(token + 1), ",");
    return (token_range_list){0};
}

static const char *template_number(struct token_range given) {
    if (given.start + 1 != given.end)
        return NULL;
    return token_is(given.start, "true")                ? "1"
           : token_is(given.start, "false")             ? "0"
           : isdigit((unsigned char)*given.start->text) ? given.start->text
                                                        : NULL;
}

static void read_template(struct inference *inference) {
    struct trace *trace = &inference->trace;
    token_range_list parameters =
        tokens_split(trace->arena, trace->kernel->template_parameters, ",");
    token_range_list instance = find_instance(trace);
    for (size_t i = 0; i < parameters.count; i++) {
        struct token_range parameter = parameters.items[i];
        const struct token *equals = tokens_find(parameter, "=");
        struct token_range given =
            i < instance.count ? instance.items[i] : tokens_after(parameter, equals);
        const char *name = equals[-1].text;
        LIST_ADD(trace->arena, inference->template_arguments, name);
        if (!token_is(parameter.start, "typename class")) {
            const char *value = template_number(given);
            trace_unknown(
                trace,
                (struct unknown){name, UNKNOWN_IS_TEMPLATE,
                                 .value = !value && tokens_has(parameter, "bool") ? "0" : value});
            continue;
        }
        const char *type = declaration_read(&trace->unit.types, given).type.element;
        type = type ? type : "float";
        LIST_ADD(trace->arena, inference->other_names,
                 (struct draft_entry){name, type, "a guess; a list tries several types"});
        types_add_alias(trace->arena, &trace->unit.types, name, type);
    }
}

static bool check_parameter(struct arena *arena, const struct declaration *parameter,
                            struct error *error) {
    const struct type *type = &parameter->type;
    bool is_array = declaration_is_array(parameter);
    const char *fault = NULL, *text = tokens_string(arena, parameter->whole);
    for (const struct token *token = parameter->path.start; token < parameter->path.end; token++)
        text = arena_format(arena, "%s%s", token == parameter->path.start ? "" : text, token->text);
    if (strstr(text, "image") && !is_array && !type->element)
        fault = "an image";
    else if (type->pointers + !!parameter->dimension_count > 1)
        fault = "an array of pointers";
    else if (parameter->path.start && parameter->dimension_count)
        fault = "an array inside a struct";
    else if (!is_array && (type->is_struct || type->lanes > 1))
        fault = type->is_struct ? "a union, or a struct that is not a plain list of members"
                                : "a vector";
    else if (!type->element && (type->is_struct || tokens_has(parameter->specifiers, "struct")))
        fault = "a pointer to structs that are not of one type of number";
    else if (!type->element && !(type->pointers && tokens_has(parameter->specifiers, "void")))
        fault = "of a type that is no number, or that the source does not define";
    if (!fault)
        return true;
    error_set(error, "the parameter '%s' is %s", text, fault);
    return error_hint(error,
                      "init drafts only numbers, pointers to numbers, and structs of those: write "
                      "this experiment "
                      "yourself%s",
                      strstr(fault, "define")
                          ? ", or define the type, as in --flags '-DREAL=float -Iinclude'"
                          : "");
}

static const struct token *new_name(struct arena *arena, const char *text) {
    struct token *name = arena_new(arena, 2, sizeof *name);
    name->text = text;
    return name;
}

/* The tokens of `owner.member`. */
static struct token_range member_path(struct arena *arena, struct token_range owner,
                                      const struct token *member) {
    size_t count = (size_t)(owner.end - owner.start);
    struct token *path = arena_new(arena, count + 3, sizeof *path);
    memcpy(path, owner.start, count * sizeof *path);
    path[count].text = ".";
    path[count + 1] = *member;
    return (struct token_range){path, path + count + 2};
}

/* The data members of a struct that is passed by value. Empty for any other parameter. */
static declaration_list members_of(const struct trace *trace, const struct declaration *owner) {
    declaration_list members = {0};
    struct token_range body = owner->type.members;
    if (!body.start || declaration_is_array(owner) || tokens_has(body, "( : static {"))
        return members;
    token_range_list lines = tokens_split(trace->arena, body, ";");
    EACH(line, lines) {
        declaration_list declared = declarations_read(trace->arena, &trace->unit.types, *line);
        LIST_ADD_ALL(trace->arena, members, declared);
    }
    EACH(member, members)
        member->path = member_path(
            trace->arena,
            owner->path.start ? owner->path : (struct token_range){owner->name, owner->name + 1},
            member->name);
    return members;
}

/* A struct's members become parameters of their own. */
static bool add_parameter(struct inference *inference, struct declaration parameter,
                          struct error *error) {
    struct trace *trace = &inference->trace;
    declaration_list members = members_of(trace, &parameter);
    if (members.count) {
        members.items[0].opens = parameter.opens + 1;
        members.items[members.count - 1].closes = parameter.closes + 1;
    }
    EACH(member, members)
        if (!add_parameter(inference, *member, error))
            return false;
    if (members.count || !check_parameter(trace->arena, &parameter, error))
        return members.count;
    EACH(earlier, trace->parameters)
        if (string_equal(earlier->name->text, parameter.name->text))
            parameter.name =
                new_name(trace->arena, arena_format(trace->arena, "%s%zu", parameter.name->text,
                                                    trace->parameters.count + 1));
    if (parameter.type.lanes == 3 && !parameter.type.is_struct &&
        backends[inference->backend]->languages[0]->has_local_arguments)
        parameter.type.lanes = 4; /* as OpenCL lays them out */
    LIST_ADD(trace->arena, trace->parameters, parameter);
    if (declaration_is_array(&parameter))
        return true;
    if (type_is_integer(&parameter.type))
        trace_unknown(trace, (struct unknown){parameter.name->text, .kind = UNKNOWN_IS_SCALAR});
    else
        LIST_ADD(trace->arena, inference->other_names,
                 (struct draft_entry){parameter.name->text, parameter.type.alias ? "2" : "0.5",
                                      "a guess"});
    return true;
}

static bool read_parameters(struct inference *inference, struct error *error) {
    struct trace *trace = &inference->trace;
    EACH(tokens, trace->kernel->parameters) {
        struct declaration parameter = declaration_read(&trace->unit.types, *tokens);
        if (!parameter.name)
            parameter.name = new_name(trace->arena, arena_format(trace->arena, "unnamed%zu",
                                                                 trace->parameters.count + 1));
        if (!add_parameter(inference, parameter, error))
            return false;
    }
    return true;
}

static bool read_source(struct arena *arena, const struct init_request *request,
                        struct inference *inference, struct error *error) {
    struct trace *trace = &inference->trace;
    struct preprocessed source = {0};
    if (!preprocess(arena, request->source, request->flags, inference->is_in_raw_strings, &source,
                    error))
        return false;
    type_list types = {0};
    EACH(macro, source.defaults)
        if (macro->is_type)
            types_add_alias(arena, &types, macro->name, macro->value);
    trace->unit = unit_read(arena, source.tokens, types);
    trace->kernel = unit_choose(arena, &trace->unit, request->kernel,
                                backends[inference->backend]->languages[0]->marks_kernels, error);
    if (!trace->kernel)
        return false;

    inference->missing_headers = source.missing;
    read_template(inference);
    if (!read_parameters(inference, error))
        return false;
    EACH(macro, source.defaults)
        trace_unknown(trace, (struct unknown){macro->name, UNKNOWN_IS_MACRO, .value = macro->value,
                                              .is_used = macro->is_type || macro->is_tested});
    return true;
}

bool infer_signature(struct arena *arena, const struct init_request *request,
                     struct inference *inference, struct error *error) {
    *inference = (struct inference){.trace.arena = arena};
    if (!backend_for_source(request->source, &inference->backend)) {
        error_set(error, "'%s' is not named as a source is", request->source);
        return error_hint(
            error,
            "CUDA ends in .cu or .cuh, OpenCL in .cl, C in .c, and C++ in .cpp, .cc or .cxx");
    }
    const char *text = source_text(arena, request->source), *inner = c_text_unwrap(arena, text);
    if (backend_language(backends[inference->backend], request->source)->is_compiled)
        return error_set(error, "init reads source code, and %s is compiled", request->source);
    bool is_python =
        backend_language(backends[inference->backend], request->source)->is_interpreted;
    if (is_python || inference->backend == BACKEND_VULKAN)
        return error_set(
            error, "init does not read %s; the manual's page on %s has an experiment to start from",
            is_python ? "Python" : "shaders", is_python ? "Python" : "Vulkan");
    inference->is_in_raw_strings =
        inner != text && (strstr(inner, "kernel void") || inference->backend == BACKEND_OPENCL);
    inference->backend = inference->is_in_raw_strings ? BACKEND_OPENCL : inference->backend;
    if (read_source(arena, request, inference, error))
        return true;
    struct error cause = *error;
    if (strstr(cause.message, request->source))
        return false;
    error_set(error, "%s: %s", request->source, cause.message);
    return error_hint(error, "%s", cause.hint);
}
