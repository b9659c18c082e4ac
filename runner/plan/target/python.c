#include "plan/target/python.h"

#include <string.h>

#include "backend/registry.h"
#include "base/file.h"

bool path_is_python(const char *path) {
    return language_has_extension(languages[LANGUAGE_PYTHON], path);
}

static bool is_library(const struct node *arrays, enum array_library library) {
    return arrays && arrays->text &&
           string_equal(strings_spelling(STRINGS(array_library_names), arrays->text),
                        array_library_names[library]);
}

bool python_entry_is_cupy(const struct entry *entry) {
    return string_equal(entry->key->text, "arrays") && is_library(entry->value, ARRAYS_CUPY);
}

static const char *kernel_name(struct arena *arena, const struct node *section, const char *path) {
    const struct node *kernel = node_get(section, "kernel");
    if (kernel && kernel->kind == NODE_MAP)
        kernel = node_get(kernel, backends[BACKEND_CUDA]->name);
    return kernel && kernel->text ? kernel->text : path_stem(arena, path);
}

/* In a name such as "matmul_{kind}", only the start is known. */
static bool line_defines(const char *line, const char *name) {
    size_t known = strcspn(name, "{");
    if (!string_starts(line, "def "))
        return false;
    line += strlen("def ") + strspn(line + strlen("def "), " ");
    return strncmp(line, name, known) == 0 && (name[known] || strspn(line + known, " ("));
}

static bool is_jit(struct arena *arena, const char *line, const char *text) {
    if (*line != '@')
        return false;
    const char *decorator = arena_copy(arena, line, strcspn(line, " (#"));
    size_t module = strcspn(decorator, ".");
    const char *alias =
        arena_format(arena, "import triton as %.*s", (int)module - 1, decorator + 1);
    return (string_equal(decorator + module, ".jit") && strstr(text, alias)) ||
           string_equal(decorator, "@triton.jit") || string_equal(decorator, "@gluon.jit") ||
           (string_equal(decorator, "@jit") && strstr(text, "from triton"));
}

/* A plan starts no interpreter, so this reads the decorator from the text. If the source only
 * imports the kernel, a grid without a block tells: no other kernel can be launched so. */
bool python_is_triton(const char *folder, const struct node *section, const char *path) {
    struct arena arena = {0};
    struct text contents = {0};
    file_read(path_join(&arena, folder, path), &contents, &(struct error){0});
    text_normalize(&contents);
    const char *text = text_finish(&contents, &arena), *name = kernel_name(&arena, section, path);
    const struct node *launch = node_get(section, "launch");
    bool is_triton = node_get(launch, "grid") && !node_get(launch, "block");
    const char *previous = "";
    string_list lines = string_split(&arena, text, "\n");
    EACH(line, lines) {
        if (line_defines(*line, name))
            is_triton = is_jit(&arena, previous, text);
        if (!strchr(" \t#)", **line))
            previous = *line;
    }
    arena_release(&arena);
    return is_triton && !node_get(section, "call");
}

enum source_rank python_rank(const char *folder, const struct node *section, const char *path,
                             enum backend_id backend) {
    const struct node *arrays = node_get(section, "arrays");
    if (!backend_language(backends[backend], path)->is_interpreted)
        return RANK_NONE;
    bool needs_gpu = is_library(arrays, ARRAYS_CUPY) || python_is_triton(folder, section, path);
    if (!needs_gpu && is_library(arrays, ARRAYS_TORCH))
        return RANK_SHARED;
    return needs_gpu != backends[backend]->kernels_are_host_code ? RANK_OWN : RANK_NONE;
}

bool python_hint_arrays(const struct node *section, struct error *error) {
    const struct node *source = node_get(section, "source");
    if (source && source->text && path_is_python(source->text) && !node_get(section, "arrays"))
        error_hint(error, "NumPy's arrays are on the host; for a GPU, add arrays: torch or cupy");
    return false;
}

bool python_takes_stream(const struct step *step) {
    return step->language == LANGUAGE_PYTHON && step->source_backend != BACKEND_CPU &&
           !step->takes_host_memory;
}

bool python_drives_device(const struct target *target) {
    return LIST_ANY(step, target->tasks[SCOPE_CASE].all, python_takes_stream(*step));
}
