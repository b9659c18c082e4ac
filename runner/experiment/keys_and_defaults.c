#include "experiment/keys_and_defaults.h"

enum {
    ONE = NODE_SCALAR,
    SOME = NODE_SCALAR | NODE_LIST,
    MAP = NODE_MAP,
    ANY = NODE_SCALAR | NODE_LIST | NODE_MAP,
    VARIANT = FIELD_IN_VARIANT,
    WORK = FIELD_IN_VARIANT | FIELD_IN_HELPER,
};

/* The keys that a step shares with a variant, a setup and a reference. */
#define CODE_FIELDS                                                                                \
    {"source", ANY, NULL, "a path or {join: [paths]}; for several backends, a list or a map",      \
     WORK},                                                                                        \
        {"kernel", ONE | MAP, NULL, "a function's name, or a map from backend to name", WORK},     \
        {"params", MAP, NULL, "a map from names to values, lists or ranges", WORK},                \
        {"defines", MAP, NULL, "a map from macro names to values, lists or ranges", WORK},         \
        {"flags", ANY, NULL, "a list of compiler flags, or a map from backend to list", WORK},     \
        {"libs", ANY, NULL, "a list of libraries, or a map from backend to list", WORK},           \
        {"compiler", ANY, "auto", "a compiler, a list of them, or a map from backend", WORK},      \
        {"arrays", ONE, "numpy", "numpy, torch or cupy, for a Python function's buffers", WORK},   \
        {"args", NODE_LIST, NULL, "a list such as [a, b, int: n]", WORK},                          \
        {"launch", MAP, NULL, "a map such as {items: n, block: 256}", WORK}, {                     \
        "steps", NODE_LIST, NULL, "a sequence of operations", WORK                                 \
    }

const struct field experiment_fields[] = {
    {"version", ONE, "1", "the format's version", 0},
    {"include", SOME, NULL, "the path of a file whose keys come first, or a list of them", 0},
    {"title", ONE, NULL, "text for the report", 0},
    {"description", ONE, NULL, "text for the report", VARIANT},
    CODE_FIELDS,
    {"call", ONE, NULL, "the name of a host function, as the only step", WORK},
    {"memory", ONE, "device", "device, or host to give the call host copies of its buffers", WORK},
    {"backend", SOME, NULL, "cuda, opencl, vulkan or cpu, or a list of them", WORK},
    {"devices", ANY, "1", "how many devices a case uses at once, or a list or range", VARIANT},
    {"where", SOME, NULL, "a list of conditions", VARIANT},
    {"buffers", MAP, NULL, "a map from names to buffers", WORK},
    {"variants", MAP, NULL, "a map from names to what each alternative changes", 0},
    {"setup", MAP, NULL, "a map such as {source: fill.c}", VARIANT},
    {"reference", MAP, NULL, "a map such as {source: reference.c}", VARIANT},
    {"check", MAP, NULL, "a map such as {source: check.c, args: [y, reference.y, int: n]}",
     VARIANT},
    {"also_check", MAP, NULL, "a map from names to other values, such as {n: [1, 1000]}", VARIANT},
    {"sanitize", ONE, "none", "none, best or all", 0},
    {"problem", SOME, NULL, "a list of the names that say what is computed", VARIANT},
    {"work", MAP, NULL, "a map such as {bytes: 12 * n}", VARIANT},
    {"cache", SOME, "cold", "cold, warm or dirty, or a list of them", VARIANT},
    {"timer", SOME, "auto", "auto, events, kernels or host, or a list of them", VARIANT},
    {"graph", SOME, "false", "true or false, or a list of both", VARIANT},
    {"compile_cache", SOME, "true", "true or false, or a list of both", VARIANT},
    {"repetitions", ONE, "5", "the number of samples of each case in each restart", 0},
    {"restarts", ONE, "6", "the number of fresh processes that measure each case", 0},
    {"spacing", ONE, "0.5s", "the least time between the starts of two restarts", 0},
    {"warmup", ONE, "1", "the number of untimed launches before the samples", 0},
    {"isolate", ONE, "round", "round or case", 0},
    {"precision", ONE, NULL, "a percentage such as 1%", 0},
    {"timeout", ONE, "30s", "the deadline of one sample", 0},
    {"compile_timeout", ONE, "5min", "the deadline of one compile", 0},
    {"seed", ONE, "1", "a whole number that decides inputs and the order of cases", 0},
    {"baseline", ONE, NULL, "a condition such as variant == naive, or reference", 0},
    {"tables", NODE_LIST, NULL, "a list of tables", 0},
    {"labels", MAP, NULL, "a map from values and columns to their names in plots and tables", 0},
    {"style", MAP, NULL, "a map such as {width: 3.3in, size: 8, mono: true}", 0},
    {"plots", NODE_LIST, NULL, "a list of figures", 0},
    {"claims", NODE_LIST, NULL, "a list of claims", 0},
    {"published", NODE_LIST, NULL, "a list of published tables", 0},
    {"observe", SOME, NULL, "a list of counters, such as [energy, bank_conflicts]", 0},
    {"search", ONE | MAP, "none", "a map such as {strategy: local, cases: 200}, or none", 0},
    {0},
};

const struct field step_fields[] = {
    CODE_FIELDS,
    {"call", ONE, NULL, "the name of a host function", 0},
    {"memory", ONE, "device", "device, or host to give the call host copies of its buffers", 0},
    {"copy", MAP, NULL, "a map such as {from: a, to: b}", 0},
    {"for", MAP, NULL, "a map from names to lists or ranges", 0},
    {"stream", ONE, NULL, "a stream's number, from 0 to 31", 0},
    {"device", ONE, NULL, "which of the case's devices runs the step, from 0", 0},
    {"name", ONE, NULL, "text for the breakdown", 0},
    {0},
};

const struct field copy_fields[] = {
    {"from", ONE, NULL, "a buffer, with or without an offset", FIELD_REQUIRED},
    {"to", ONE, NULL, "a buffer, with or without an offset", FIELD_REQUIRED},
    {"count", ONE, NULL, "a number of elements", 0},
    {"width", ONE, NULL, "the elements in a row", 0},
    {"height", ONE, NULL, "a number of rows", 0},
    {"from_pitch", ONE, NULL, "the elements from one row of the source to the next", 0},
    {"to_pitch", ONE, NULL, "the elements from one row of the destination to the next", 0},
    {0},
};

const char *const memory_names[] = {"device", "host"};
const char *const arithmetic_names[] = {"plain", "tensor"};

const struct field tensor_map_fields[] = {
    {"buffer", ONE, NULL, "a buffer with a shape", FIELD_REQUIRED},
    {"box", NODE_LIST, NULL, "a list with a size for each dimension of the shape", FIELD_REQUIRED},
    {"swizzle", ONE, "0", "0, 32, 64 or 128 bytes", 0},
    {0},
};

const struct field image_fields[] = {
    {"buffer", ONE, NULL, "a buffer with a shape", FIELD_REQUIRED},
    {"channels", ONE, "1", "1, 2 or 4 elements in a pixel", 0},
    {"filter", ONE, "nearest", "nearest or linear", 0},
    {"edge", ONE, "clamp", "clamp, wrap, mirror or border", 0},
    {"normalized", ONE, "false", "true for coordinates from 0 to 1, or false", 0},
    {"scaled", ONE, "false", "true to read integers as reals up to 1, or false", 0},
    {0},
};

const struct field buffer_fields[] = {
    {"type", ONE, NULL, "a type such as float, or a parameter that holds one", 0},
    {"count", ONE, NULL, "the number of elements; to sweep it, name a parameter", 0},
    {"shape", NODE_LIST, NULL, "a list of row-major dimensions, such as [rows, cols]", 0},
    {"role", ONE, "in", "in, out, inout or scratch", 0},
    {"init", ONE | MAP, "random",
     "random, normal, a number, {random: ...}, {normal: ...}, {formula: ...} or {file: ...}", 0},
    {"placement", SOME, "global", "global, constant, texture, shared, pinned or host, or a list",
     0},
    {"device", ONE, "0", "one of the case's devices, from 0; or each, for a copy on all", 0},
    {"numa", SOME, "auto", "local, remote, interleave, first_touch or a node's number, or a list",
     0},
    {"pages", SOME, "auto", "normal or huge, or a list of both", 0},
    {"expected", ONE, NULL, "the path of a .npy or raw file", 0},
    {"rtol", ONE, NULL, "a relative tolerance", 0},
    {"atol", ONE, NULL, "an absolute tolerance", 0},
    {"order", ONE, "fixed", "fixed, or any for elements that may come in any order", 0},
    {"outliers", ONE, "0%", "the share of the elements that may miss the tolerance", 0},
    {"symbol", ONE, NULL, "a variable of the source", 0},
    {0},
};

const struct field init_fields[] = {
    {"random", MAP, NULL, "a map such as {from: -1, to: 1}", 0},
    {"normal", MAP, NULL, "a map such as {mean: 0, sd: 1}", 0},
    {"formula", SOME, NULL, "an expression of the index i, or [real part, imaginary part]", 0},
    {"file", ONE, NULL, "the path of a .npy or raw file", 0},
    {0},
};

const struct field random_fields[] = {
    {"from", ONE, "0", "the least value", 0},
    {"to", ONE, NULL, "the upper bound", FIELD_REQUIRED},
    {0},
};

const struct field normal_fields[] = {
    {"mean", ONE, "0", "the mean", 0},
    {"sd", ONE, "1", "the standard deviation", 0},
    {0},
};

const char *const order_names[] = {"fixed", "any"};

const struct field launch_fields[] = {
    {"items", ONE | MAP, NULL,
     "a number of work items or a map of x, y and z; to sweep it, name a parameter", 0},
    {"grid", ANY, NULL, "a number of blocks, or a map of x, y and z", 0},
    {"block", ANY, "auto", "a number of threads, auto, or a map of x, y and z", 0},
    {"shared", ONE, "0", "a number of bytes of dynamic shared memory", 0},
    {"threads", ANY, "1", "a number of OpenMP threads", 0},
    {"pin", SOME, "auto", "compact or spread, or a list of both", 0},
    {"cluster", ANY, "1", "a number of blocks, or a map of x, y and z", 0},
    {"cooperative", SOME, "false", "true or false, or a list of both", 0},
    {"carveout", ANY, "auto", "the preferred share of shared memory in percent, or auto", 0},
    {0},
};

const struct field shape_fields[] = {
    {"x", ANY, "1", "a size", 0},
    {"y", ANY, "1", "a size", 0},
    {"z", ANY, "1", "a size", 0},
    {0},
};

const struct field range_fields[] = {
    {"from", ONE, NULL, "the first value", FIELD_REQUIRED},
    {"to", ONE, NULL, "the bound, which is included", FIELD_REQUIRED},
    {"step", ONE, "1", "what is added to get the next value", 0},
    {"times", ONE, NULL, "what multiplies a value to get the next", 0},
    {0},
};

const struct field work_fields[] = {
    {"bytes", ONE, NULL, "the bytes that one sample moves", 0},
    {"flops", ONE, NULL, "the floating-point operations of one sample", 0},
    {"items", ONE, NULL, "the items that one sample handles", 0},
    {"arithmetic", ONE, "plain",
     "plain, or tensor to set the flops against the tensor cores' ceiling", 0},
    {0},
};

bool node_is_range(const struct node *node) {
    return node_entry(node, "from") || node_entry(node, "to");
}

bool node_is_axis(const struct node *node) {
    return node->kind == NODE_LIST || node_is_range(node);
}

bool node_is_tuple(const struct node *node) {
    return node->kind == NODE_MAP && !node_is_range(node);
}

const struct node *node_first_tuple(const struct node *node) {
    return node->items.count && node_is_tuple(node->items.items[0]) ? node->items.items[0] : NULL;
}
