/* The members of run.json, which results/run_json.c, inputs.c and merge.c write. */
#include <string.h>

#include "job/device_info.h"
#include "schema/schema.h"

enum presence { OPTIONAL, ALWAYS };

/* A member comes after the object, or the list of objects, that holds it. */
static const struct member {
    const char *holder, *name;
    const char *type; /* JSON Schema's; [type] for a list, {type} for a map, and type? for null */
    enum presence presence;
    const char *help;
} members[] = {
    {NULL, "version", "integer", ALWAYS, "The version of the results' format."},
    {NULL, "tool", "object", ALWAYS, "The program that made the run."},
    {"tool", "name", "string", ALWAYS, "Its name."},
    {"tool", "version", "string", ALWAYS, "Its version."},
    {NULL, "started", "string", ALWAYS, "When the run began, in UTC, as RFC 3339 writes it."},
    {NULL, "command", "[string]", ALWAYS, "The command line."},
    {NULL, "experiment", "object", ALWAYS, "What was run."},
    {"experiment", "name", "string", ALWAYS, "The file's name, without its extension."},
    {"experiment", "settings", "[string]", ALWAYS, "Each --set, as NAME=VALUES."},
    {"experiment", "path", "string", ALWAYS, "The file's copy, from the results folder."},
    {NULL, "selection", "object", ALWAYS, "The flags that narrowed the cases."},
    {"selection", "only", "string", OPTIONAL, "The value of --only."},
    {"selection", "backend", "string", OPTIONAL, "The values of --backend, with commas between."},
    {"selection", "device", "string", OPTIONAL, "The value of --device."},
    {"selection", "shard", "string", OPTIONAL, "The value of --shard."},
    {NULL, "seed", "integer", ALWAYS, "What decided the inputs and the order of cases."},
    {NULL, "protocol", "object", ALWAYS, "How the cases were measured."},
    {"protocol", "repetitions", "integer", ALWAYS, "Samples of each case in each restart."},
    {"protocol", "restarts", "integer", ALWAYS, "Fresh processes that measured each case."},
    {"protocol", "warmup", "integer", ALWAYS, "Untimed launches before the samples."},
    {"protocol", "spacing_s", "number", ALWAYS, "The least seconds between restarts' starts."},
    {"protocol", "timeout_s", "number", ALWAYS, "The seconds allowed for one sample."},
    {"protocol", "isolate", "string", ALWAYS, "What had a process of its own: round or case."},
    {"protocol", "sanitize", "string", OPTIONAL, "Which cases ran under a sanitizer: best or all."},
    {NULL, "host", "object", ALWAYS, "The machine."},
    {"host", "name", "string", ALWAYS, "Its name."},
    {"host", "system", "string", ALWAYS, "Its kernel, release and architecture."},
    {"host", "cpu", "string", ALWAYS, "Its processor."},
    {"host", "cores", "integer", ALWAYS, "The cores that the run could use."},
    {NULL, "devices", "[object]", ALWAYS, "The devices, with the limits that device.* reads."},
    {"devices", "backend", "string", ALWAYS, "The backend that drove it."},
    {"devices", "name", "string", ALWAYS, "Its model."},
    {"devices", "kind", "string", ALWAYS, "gpu or cpu."},
    {"devices", "uuid", "string", OPTIONAL, "What tells it from others of its model."},
    {"devices", "group", "[string]", OPTIONAL, "The UUIDs or indices that 'devices' draws on."},
    {"devices", "driver", "string", OPTIONAL, "Its driver's version."},
    {"devices", "target", "string", OPTIONAL, "What kernels were compiled for."},
    {NULL, "compilers", "[object]", ALWAYS, "Each distinct compiler and flags."},
    {"compilers", "backend", "string", ALWAYS, "The backend that it compiled for."},
    {"compilers", "compiler", "string?", ALWAYS, "Its name and version."},
    {"compilers", "flags", "[string]", ALWAYS, "The experiment's flags."},
    {NULL, "tools", "{string}", OPTIONAL, "What each compiler's name, such as $CC, stood for."},
    {NULL, "git", "object?", ALWAYS, "The repository of the experiment, if it is in one."},
    {"git", "commit", "string", ALWAYS, "The commit that was checked out."},
    {"git", "dirty", "boolean", ALWAYS, "Whether a tracked file differed from it."},
    {NULL, "sources", "{string}", ALWAYS, "Each file under inputs/, with its hash."},
    {NULL, "dependencies", "{string}", OPTIONAL, "Other files that compilers read, with hashes."},
    {NULL, "resumed", "[object]", OPTIONAL, "Each time that the run was resumed."},
    {"resumed", "started", "string", ALWAYS, "When."},
    {"resumed", "host", "string", ALWAYS, "On which machine."},
    {NULL, "shards", "[object]", OPTIONAL, "The runs that were merged into this one."},
    {"shards", "shard", "integer", ALWAYS, "Its number, from 1."},
    {"shards", "host", "string?", ALWAYS, "The name of its machine."},
    {"shards", "devices", "array?", ALWAYS, "Its own devices."},
    {"shards", "started", "string?", ALWAYS, "When it began."},
    {NULL, "merge_warnings", "[string]", OPTIONAL, "How the shards differed."},
};

static json_t *describe_type(struct arena *arena, const char *type) {
    const char *name = type + strspn(type, "[{");
    name = arena_copy(arena, name, strcspn(name, "]}?"));
    if (*type == '[')
        return json_pack("{ss,s{ss}}", "type", "array", "items", "type", name);
    if (*type == '{')
        return json_pack("{ss,s{ss}}", "type", "object", "additionalProperties", "type", name);
    return string_ends(type, "?") ? json_pack("{s[ss]}", "type", name, "null")
                                  : json_pack("{ss}", "type", name);
}

static void add_member(struct arena *arena, json_t *root, struct member member) {
    json_t *holder =
        member.holder ? json_object_get(json_object_get(root, "properties"), member.holder) : root;
    holder = json_object_get(holder, "items") ? json_object_get(holder, "items") : holder;
    json_object_update_missing_new(holder, json_pack("{s{},s[]}", "properties", "required"));
    json_t *json = json_pack("{ss}", "description", member.help);
    json_object_update_new(json, describe_type(arena, member.type));
    json_object_set_new(json_object_get(holder, "properties"), member.name, json);
    if (member.presence == ALWAYS)
        json_array_append_new(json_object_get(holder, "required"), json_string(member.name));
}

json_t *schema_of_run(struct arena *arena) {
    json_t *root = json_pack(
        "{ss,ss,ss,ss}", "$schema", JSON_SCHEMA_DRAFT, "title", "ksweep run.json", "description",
        "What was run, where and with what. A later release may add members.", "type", "object");
    for (size_t i = 0; i < COUNT_OF(members); i++)
        add_member(arena, root, members[i]);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        add_member(
            arena, root,
            (struct member){"devices", limit_names[limit], "number", ALWAYS,
                            arena_format(arena, "The value of device.%s.", limit_names[limit])});
    return root;
}
