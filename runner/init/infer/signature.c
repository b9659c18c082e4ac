#include <ctype.h>
#include <string.h>

#include "backend/registry.h"
#include "init/infer/inference.h"

/* The arguments of the first place where the source itself uses the template. */
static phrase_list find_instance(const struct trace *trace) {
    struct phrase all = trace->outline.tokens;
    for (const struct token *token = all.start; token < all.end; token++)
        if (token_is(token, trace->kernel->own_name->text) && token_is(token + 1, "<") &&
            token[1].closer)
            return phrase_split(trace->arena, token_inside(token + 1), ",");
    return (phrase_list){0};
}

static const char *template_number(struct phrase given) {
    if (given.start + 1 != given.end)
        return NULL;
    return token_is(given.start, "true")                ? "1"
           : token_is(given.start, "false")             ? "0"
           : isdigit((unsigned char)*given.start->text) ? given.start->text
                                                        : NULL;
}

static void read_template(struct guess *guess) {
    struct trace *trace = &guess->trace;
    phrase_list parameters = phrase_split(trace->arena, trace->kernel->template_parameters, ",");
    phrase_list instance = find_instance(trace);
    for (size_t i = 0; i < parameters.count; i++) {
        struct phrase parameter = parameters.items[i];
        const struct token *equals = phrase_find(parameter, "=");
        struct phrase given =
            i < instance.count ? instance.items[i] : phrase_after(parameter, equals);
        const char *name = equals[-1].text;
        LIST_ADD(trace->arena, guess->template_arguments, name);
        if (!token_is(parameter.start, "typename class")) {
            const char *value = template_number(given);
            trace_unknown(
                trace,
                (struct unknown){name, UNKNOWN_IS_TEMPLATE,
                                 .value = !value && phrase_has(parameter, "bool") ? "0" : value});
            continue;
        }
        const char *type = declaration_read(&trace->outline.types, given).type.element;
        LIST_ADD(trace->arena, guess->other_names,
                 (struct entry_guess){name, type ? type : "float",
                                      "a guess; a list tries several types"});
        LIST_ADD(trace->arena, trace->outline.types, (struct named_type){name, {name, .lanes = 1}});
    }
}

static bool check_parameter(struct arena *arena, const struct declaration *parameter,
                            struct error *error) {
    const struct type *type = &parameter->type;
    bool is_array = declaration_is_array(parameter);
    const char *text = phrase_string(arena, parameter->whole), *fault = NULL;
    if (strstr(text, "image") && !is_array && !type->element)
        fault = "an image";
    else if (type->pointers + !!parameter->dimension_count > 1)
        fault = "an array of pointers";
    else if (!is_array && (type->is_struct || type->lanes > 1))
        fault = type->is_struct ? "a struct" : "a vector";
    else if (!type->element && (type->is_struct || phrase_has(parameter->specifiers, "struct")))
        fault = "a pointer to structs that are not of one type of number";
    else if (!type->element && !(type->pointers && phrase_has(parameter->specifiers, "void")))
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

static bool read_parameters(struct guess *guess, struct error *error) {
    struct trace *trace = &guess->trace;
    EACH(phrase, trace->kernel->parameters) {
        struct declaration parameter = declaration_read(&trace->outline.types, *phrase);
        if (!check_parameter(trace->arena, &parameter, error))
            return false;
        if (!parameter.name) {
            struct token *name = arena_new(trace->arena, 2, sizeof *name);
            name->text = arena_format(trace->arena, "unnamed%zu", trace->parameters.count + 1);
            parameter.name = name;
        }
        if (parameter.type.lanes == 3 && !parameter.type.is_struct &&
            backends[guess->backend]->languages[0]->has_local_arguments)
            parameter.type.lanes = 4; /* as OpenCL lays them out */
        LIST_ADD(trace->arena, trace->parameters, parameter);
        if (declaration_is_array(&parameter))
            continue;
        if (type_is_integer(&parameter.type))
            trace_unknown(trace, (struct unknown){parameter.name->text, .kind = UNKNOWN_IS_SCALAR});
        else
            LIST_ADD(trace->arena, guess->other_names,
                     (struct entry_guess){
                         parameter.name->text,
                         strings_find(guess->template_arguments, parameter.type.element) < 0 ? "0.5"
                                                                                             : "2",
                         "a guess"});
    }
    return true;
}

static bool read_source(struct arena *arena, const struct request *request, struct guess *guess,
                        struct error *error) {
    struct trace *trace = &guess->trace;
    struct preprocessed source = {0};
    if (!preprocess(arena, request->source, request->flags, &source, error))
        return false;
    trace->outline = outline_read(arena, source.tokens);
    trace->kernel = outline_choose(arena, &trace->outline, request->kernel,
                                   backends[guess->backend]->languages[0]->marks_kernels, error);
    if (!trace->kernel)
        return false;

    guess->missing_headers = source.missing;
    read_template(guess);
    if (!read_parameters(guess, error))
        return false;
    EACH(macro, source.defaults)
        trace_unknown(trace,
                      (struct unknown){macro->name, UNKNOWN_IS_MACRO, .value = macro->value});
    return true;
}

bool guess_signature(struct arena *arena, const struct request *request, struct guess *guess,
                     struct error *error) {
    *guess = (struct guess){.trace.arena = arena};
    if (!backend_for_source(request->source, &guess->backend)) {
        error_set(error, "'%s' is not named as a source is", request->source);
        return error_hint(
            error,
            "CUDA ends in .cu or .cuh, OpenCL in .cl, C in .c, and C++ in .cpp, .cc or .cxx");
    }
    if (read_source(arena, request, guess, error))
        return true;
    struct error cause = *error;
    if (strstr(cause.message, request->source))
        return false;
    error_set(error, "%s: %s", request->source, cause.message);
    return error_hint(error, "%s", cause.hint);
}
