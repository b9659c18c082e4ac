#include "backend/opencl/extensions.h"

#include <string.h>

#include "backend/api/diagnostic.h"

/* A word that ends in '_' starts the names of several functions. */
static const struct {
    const char *word, *extension;
} needs[] = {
    {"half", "cl_khr_fp16"},
    {"double", "cl_khr_fp64"},
    {"sub_group_all", "cl_khr_subgroups"},
    {"sub_group_any", "cl_khr_subgroups"},
    {"sub_group_barrier", "cl_khr_subgroups"},
    {"sub_group_broadcast", "cl_khr_subgroups"},
    {"sub_group_reduce_", "cl_khr_subgroups"},
    {"sub_group_scan_", "cl_khr_subgroups"},
    {"sub_group_ballot", "cl_khr_subgroup_ballot"},
    {"sub_group_clustered_", "cl_khr_subgroup_clustered_reduce"},
    {"sub_group_elect", "cl_khr_subgroup_non_uniform_vote"},
    {"sub_group_non_uniform_", "cl_khr_subgroups"},
    {"sub_group_shuffle", "cl_khr_subgroup_shuffle"},
    {"sub_group_shuffle_", "cl_khr_subgroup_shuffle"},
    {"get_sub_group_", "cl_khr_subgroups"},
    {"get_num_sub_groups", "cl_khr_subgroups"},
    {"get_max_sub_group_size", "cl_khr_subgroups"},
    {"intel_sub_group_", "cl_intel_subgroups"},
};

static bool names_extension(const char *word) {
    return string_starts(word, "cl_khr_") || string_starts(word, "cl_ext_");
}

/* The extensions that a message names, and the words that it quotes from the source. Its other
 * words may be the user's own, as those of an #error are, and a suggestion is not in the source. */
static string_list source_words(struct arena *arena, const char *message) {
    const char *end = strstr(message, "; did you mean");
    end = end ? end : message + strlen(message);
    string_list found = {0};
    for (bool is_quoted = false; message < end; is_quoted = !is_quoted) {
        size_t length = strcspn(message, "'\"");
        string_list words = string_split(arena, arena_copy(arena, message, length), " (),;*");
        EACH(word, words)
            if (is_quoted || names_extension(*word))
                LIST_ADD(arena, found, *word);
        message += length + (message[length] != '\0');
    }
    return found;
}

/* NULL for a word of the core language. A type counts with any vector size. */
static const char *extension_for(const char *word) {
    if (names_extension(word))
        return word;
    word += string_starts(word, "convert_") ? strlen("convert_") : 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        const char *rest = string_starts(word, needs[i].word) ? word + strlen(needs[i].word) : NULL;
        if (rest && (string_ends(needs[i].word, "_") || !rest[strspn(rest, "123468")]))
            return needs[i].extension;
    }
    return NULL;
}

void extensions_explain(const struct opencl_context *context, struct arena *arena,
                        struct failure *failure) {
    struct diagnostic error;
    if (failure->status != STATUS_COMPILE_ERROR ||
        !diagnostic_parse(arena, failure->reason, &error))
        return;
    string_list present = string_split(
        arena, opencl_text(&context->api, arena, context->device, CL_DEVICE_EXTENSIONS), " ");
    string_list words = source_words(arena, error.text);
    EACH(word, words) {
        const char *extension = extension_for(*word);
        if (extension && strings_find(present, extension) < 0) {
            failure_set(failure, STATUS_SKIPPED, "the device lacks the extension %s (%s)",
                        extension, failure->reason);
            return;
        }
    }
}
