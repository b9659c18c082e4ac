/* Reads the kernel's template parameters and parameters, and refuses types that cannot be passed.
 */
#include <ctype.h>
#include <string.h>

#include "backend/registry.h"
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
    const char *text = tokens_string(arena, parameter->whole), *fault = NULL;
    if (strstr(text, "image") && !is_array && !type->element)
        fault = "an image";
    else if (type->pointers + !!parameter->dimension_count > 1)
        fault = "an array of pointers";
    else if (!is_array && (type->is_struct || type->lanes > 1))
        fault = type->is_struct ? "a struct" : "a vector";
    else if (!type->element && (type->is_struct || tokens_has(parameter->specifiers, "struct")))
        fault = "a pointer to structs that are not of one type of number";
    else if (!type->element && !(type->pointers && tokens_has(parameter->specifiers, "void")))
        fault = "of a type that is no number, or that the source does not define";
    if (!fault)
        return true;
    error_set(error, "the parameter '%s' is %s", text, fault);
    return error_hint(error,
                      "an experiment passes numbers and arrays of numbers: add a kernel that takes "
                      "those and calls this code%s",
                      strstr(fault, "define")
                          ? ", or define the type, as in --flags '-DREAL=float -Iinclude'"
                          : "");
}

static bool read_parameters(struct inference *inference, struct error *error) {
    struct trace *trace = &inference->trace;
    EACH(tokens, trace->kernel->parameters) {
        struct declaration parameter = declaration_read(&trace->unit.types, *tokens);
        if (!check_parameter(trace->arena, &parameter, error))
            return false;
        if (!parameter.name) {
            struct token *name = arena_new(trace->arena, 2, sizeof *name);
            name->text = arena_format(trace->arena, "unnamed%zu", trace->parameters.count + 1);
            parameter.name = name;
        }
        if (parameter.type.lanes == 3 && !parameter.type.is_struct &&
            backends[inference->backend]->languages[0]->has_local_arguments)
            parameter.type.lanes = 4; /* as OpenCL lays them out */
        LIST_ADD(trace->arena, trace->parameters, parameter);
        if (declaration_is_array(&parameter))
            continue;
        if (type_is_integer(&parameter.type))
            trace_unknown(trace, (struct unknown){parameter.name->text, .kind = UNKNOWN_IS_SCALAR});
        else
            LIST_ADD(trace->arena, inference->other_names,
                     (struct draft_entry){parameter.name->text, parameter.type.alias ? "2" : "0.5",
                                          "a guess"});
    }
    return true;
}

static bool read_source(struct arena *arena, const struct init_request *request,
                        struct inference *inference, struct error *error) {
    struct trace *trace = &inference->trace;
    struct preprocessed source = {0};
    if (!preprocess(arena, request->source, request->flags, &source, error))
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
    if (read_source(arena, request, inference, error))
        return true;
    struct error cause = *error;
    if (strstr(cause.message, request->source))
        return false;
    error_set(error, "%s: %s", request->source, cause.message);
    return error_hint(error, "%s", cause.hint);
}
