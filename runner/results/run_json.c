#include "results/run_json.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "backend/registry.h"
#include "base/file.h"
#include "base/process.h"
#include "base/version.h"
#include "host/cpu.h"
#include "results/folder.h"
#include "results/json.h"

const char *run_options_difference(const struct run_options *a, const struct run_options *b) {
    bool same_settings = a->settings.count == b->settings.count &&
                         !LIST_ANY(setting, a->settings, strings_find(b->settings, *setting) < 0) &&
                         !LIST_ANY(setting, b->settings, strings_find(a->settings, *setting) < 0);
    return !same_settings                          ? "--set, --repetitions or --restarts"
           : !string_equal(a->only, b->only)       ? "--only"
           : !string_equal(a->backend, b->backend) ? "--backend"
                                                   : NULL;
}

/* `git status` prints "# branch.oid HASH" among its headers, and a line for each changed file. */
static json_t *describe_git(struct arena *arena, const char *folder) {
    static const char *const command[] = {
        "git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno"};
    static const char header[] = "# branch.oid ";
    struct text output = {0};
    bool ok = process_run(STRINGS(command), folder, &output);
    string_list lines = string_split(arena, text_finish(&output, arena), "\n");
    const char **found = LIST_FIND(line, lines, string_starts(*line, header));
    if (!ok || !found || (*found)[strlen(header)] == '(')
        return json_null();
    return json_pack("{so,sb}", "commit", json_from_text(*found + strlen(header)), "dirty",
                     LIST_ANY(line, lines, **line != '#'));
}

static json_t *describe_host(struct arena *arena) {
    struct utsname system = {0};
    uname(&system);
    return json_pack("{so,so,so,si}", "name", json_from_text(system.nodename), "system",
                     json_from_text(arena_format(arena, "%s %s %s", system.sysname, system.release,
                                                 system.machine)),
                     "cpu", json_from_text(host_cpu_name(arena)), "cores", (int)host_core_count());
}

static json_t *describe_measuring(const struct measure_options *measuring) {
    json_t *json = json_object();
    json_put_number(json, "repetitions", measuring->repetitions);
    json_put_number(json, "restarts", measuring->restarts);
    json_put_number(json, "warmup", measuring->warmup);
    json_put_number(json, "spacing_s", measuring->spacing_s);
    json_put_number(json, "timeout_s", measuring->timeout_s);
    json_put_text(json, "isolate", measuring->isolate_cases ? "case" : "round");
    if (measuring->sanitizing)
        json_put_text(json, "sanitize", sanitizing_names[measuring->sanitizing]);
    return json;
}

static json_t *describe_selection(const struct run_options *options) {
    json_t *json = json_object();
    json_put_text(json, "only", options->only);
    json_put_text(json, "backend", options->backend);
    json_put_text(json, "device", options->device);
    json_put_text(json, "shard", options->shard);
    return json;
}

static json_t *describe_now(void) {
    char text[32];
    time_t now = time(NULL);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    return json_string(text);
}

static void read_device(struct run_json *run, const json_t *json) {
    struct run_device device = {json_get_text(json, "backend"), json_get_text(json, "name"),
                                json_get_text(json, "driver"),
                                .target = json_get_text(json, "target")};
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        device.limits[limit] = json_get_number(json, limit_names[limit]);
    LIST_ADD(&run->arena, run->devices, device);
}

/* Fills the typed members, which borrow the document's strings. */
static void read_members(struct run_json *run) {
    const json_t *experiment = json_object_get(run->root, "experiment"),
                 *selection = json_object_get(run->root, "selection"),
                 *protocol = json_object_get(run->root, "protocol"), *device;
    run->name = json_get_text(experiment, "name");
    run->path = json_get_text(experiment, "path");
    run->started = json_get_text(run->root, "started");
    run->host = json_get_text(json_object_get(run->root, "host"), "name");
    run->commit = json_get_text(json_object_get(run->root, "git"), "commit");
    run->options =
        (struct run_options){json_to_strings(&run->arena, json_object_get(experiment, "settings")),
                             json_get_text(selection, "only"),
                             json_get_text(selection, "backend"),
                             json_get_text(selection, "device"),
                             json_get_text(selection, "shard"),
                             false};
    run->restarts = (unsigned)fmin(fmax(json_get_number(protocol, "restarts"), 0), UINT16_MAX);
    int sanitizing = strings_find(STRINGS(sanitizing_names), json_get_text(protocol, "sanitize"));
    run->sanitizing = sanitizing < 0 ? SANITIZE_NONE : (enum sanitizing)sanitizing;
    run->merged_shard_count = json_array_size(json_object_get(run->root, "shards"));
    run->was_resumed = json_object_get(run->root, "resumed");
    size_t index;
    json_array_foreach(json_object_get(run->root, "devices"), index, device)
        read_device(run, device);
}

struct run_json run_json_new(const struct experiment *experiment, string_list command,
                             const struct run_options *options) {
    json_t *root = json_pack("{si,s{ss,ss},so}", "version", RESULTS_FORMAT_VERSION, "tool", "name",
                             "ksweep", "version", KSWEEP_VERSION, "started", describe_now());
    struct run_json run = {.root = root};
    json_object_set_new(root, "command", json_from_strings(command));
    json_object_set_new(root, "experiment",
                        json_pack("{so,so}", "name", json_from_text(experiment->name), "settings",
                                  json_from_strings(options->settings)));
    json_object_set_new(root, "selection", describe_selection(options));
    json_object_set_new(root, "seed", json_integer((json_int_t)experiment->measuring.seed));
    json_object_set_new(root, "protocol", describe_measuring(&experiment->measuring));
    json_object_set_new(root, "host", describe_host(&run.arena));
    json_object_update_new(root, json_pack("{s[],s[],s{}}", "devices", "compilers", "tools"));
    json_object_set_new(root, "git", describe_git(&run.arena, experiment->folder));
    json_object_update_new(root, json_pack("{s{},s{}}", "sources", "dependencies"));
    read_members(&run);
    return run;
}

struct run_json run_json_empty(void) {
    return (struct run_json){
        .root = json_pack("{s{},s[],s[],s{}}", "experiment", "devices", "compilers", "sources")};
}

bool run_json_read(struct run_json *run, const char *folder, struct error *error) {
    *run = (struct run_json){0};
    const char *path = path_join(&run->arena, folder, "run.json");
    if (!results_folder_check_begun(folder, &run->arena, error))
        return false;
    json_error_t problem;
    if (!(run->root = json_load_file(path, 0, &problem)))
        return error_set(error, "%s: %s", path, problem.text);
    double version = json_get_number(run->root, "version");
    if (version > RESULTS_FORMAT_VERSION)
        return error_set(error, "%s: results format %.0f is newer than this ksweep", path, version);
    read_members(run);
    run->options.is_stored = true;
    return run->path || error_set(error, "%s names no experiment", path);
}

bool run_json_write(struct run_json *run, const char *folder, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path_join(&run->arena, folder, "run.json"), error))
        return false;
    json_dumpf(run->root, draft.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', draft.stream);
    run->has_changes = false;
    return file_draft_commit(&draft, error);
}

bool run_json_write_changes(struct run_json *run, const char *folder, struct error *error) {
    return !run->has_changes || run_json_write(run, folder, error);
}

void run_json_release(struct run_json *run) {
    json_decref(run->root);
    arena_release(&run->arena);
    *run = (struct run_json){0};
}

void run_json_add_device(struct run_json *run, const struct device_info *device,
                         device_group group) {
    json_t *json = json_object();
    json_put_text(json, "backend", backends[device->backend]->name);
    json_put_text(json, "name", device->name);
    json_put_text(json, "kind", device_kind(device));
    json_put_text(json, "uuid", device->uuid);
    string_list members = {0};
    EACH(member, group)
        LIST_ADD(&run->arena, members,
                 (*member)->uuid ? (*member)->uuid
                                 : arena_format(&run->arena, "%u", (*member)->index));
    if (group.count > 1 && group.items[0] == device)
        json_object_set_new(json, "group", json_from_strings(members));
    json_put_text(json, "driver", device->driver);
    json_put_text(json, "target", device->target);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_put_number(json, limit_names[limit], (double)device->limits[limit]);
    json_array_append_new(json_object_get(run->root, "devices"), json);
    read_device(run, json);
}

void run_json_add_compiler(struct run_json *run, const char *backend, const char *compiler,
                           string_list flags) {
    json_t *json = json_pack("{ss,so,so}", "backend", backend, "compiler", json_from_text(compiler),
                             "flags", json_from_strings(flags));
    run->has_changes |= json_append_once(json_object_get(run->root, "compilers"), json);
    json_decref(json);
}

bool run_json_add_tool(struct run_json *run, const char *name, const char *identity,
                       struct error *error) {
    json_t *tools = json_object_get(run->root, "tools"), *now = json_from_text(identity);
    const json_t *known = json_object_get(tools, name);
    bool ok = !known || json_equal(known, now) ||
              error_set(error, "the run began with '%s' as %s, and would go on with '%s'",
                        json_get_text(tools, name), name, identity);
    if (!known)
        json_object_set(tools, name, now);
    run->has_changes |= !known;
    json_decref(now);
    return ok;
}

void run_json_copy_commit(struct run_json *run, const struct run_json *original) {
    json_t *git = json_object_get(original->root, "git");
    json_object_set_new(run->root, "git", git ? json_deep_copy(git) : json_null());
    run->commit = json_get_text(json_object_get(run->root, "git"), "commit");
}

void run_json_add_resumption(struct run_json *run) {
    struct utsname system = {0};
    uname(&system);
    json_object_update_missing_new(run->root, json_pack("{s{},s{}}", "tools", "dependencies"));
    if (!json_is_array(json_object_get(run->root, "resumed")))
        json_object_set_new(run->root, "resumed", json_array());
    json_array_append_new(
        json_object_get(run->root, "resumed"),
        json_pack("{so,so}", "started", describe_now(), "host", json_from_text(system.nodename)));
    run->was_resumed = run->has_changes = true;
}

string_list run_json_compilers(const struct run_json *run, const char *backend,
                               struct arena *arena) {
    string_list names = {0};
    size_t index;
    const json_t *each;
    json_array_foreach(json_object_get(run->root, "compilers"), index, each)
        if (string_equal(json_get_text(each, "backend"), backend) &&
            json_get_text(each, "compiler"))
            strings_add_once(arena, &names, json_get_text(each, "compiler"));
    return names;
}

uint64_t run_json_sources_hash(const struct run_json *run) {
    uint64_t sum = 0;
    const char *name;
    json_t *hash;
    json_object_foreach(json_object_get(run->root, "sources"), name, hash)
        sum += hash_string(0, json_string_value(hash));
    return sum;
}

/* The host's core count is left out: it does not change how many threads a C kernel gets. */
static const char *describe_device(struct arena *arena, const struct run_json *run, size_t index) {
    if (index >= run->devices.count)
        return "none";
    const struct run_device *device = &run->devices.items[index];
    const char *known[] = {device->backend, device->name, device->driver, device->target};
    string_list words = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i])
            strings_add_once(arena, &words, known[i]);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (backends[backend]->names_compute_units &&
            string_equal(device->backend, backends[backend]->name))
            strings_format(arena, &words, "%.0f compute units",
                           device->limits[LIMIT_COMPUTE_UNITS]);
    return arena_format(arena, "[%s]", strings_join(arena, words, ", "));
}

const char *run_json_device_change(const struct run_json *old, const struct run_json *new,
                                   struct arena *arena) {
    for (size_t i = 0; i < old->devices.count || i < new->devices.count; i++) {
        const char *before = describe_device(arena, old, i),
                   *after = describe_device(arena, new, i);
        if (!string_equal(before, after))
            return arena_format(arena, "%s against %s", before, after);
    }
    return NULL;
}

/* A scalar, or a list of them with spaces between. */
static const char *plain(struct arena *arena, const json_t *json) {
    if (json_is_boolean(json))
        return json_is_true(json) ? "yes" : "no";
    if (!json_is_array(json))
        return value_string(arena, json_to_value(json));
    struct text text = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
        text_add_item(&text, " ", plain(arena, json_array_get(json, i)));
    return text_finish(&text, arena);
}

/* Devices and compilers are named by backend rather than by position, so that runs line up. */
static const char *item_name(struct arena *arena, const json_t *list, size_t index) {
    const char *backend = json_get_text(json_array_get(list, index), "backend");
    size_t number = 1;
    for (size_t i = 0; i < index; i++)
        number += string_equal(backend, json_get_text(json_array_get(list, i), "backend"));
    return number > 1 || !backend ? arena_format(arena, "%s#%zu", backend ? backend : "", number)
                                  : backend;
}

static void flatten(struct arena *arena, provenance_lines *lines, const char *name, json_t *json,
                    bool is_item) {
    static const char *const incidental[] = {"command", "started", "experiment path"};
    const char *key;
    json_t *member;
    if (json_is_object(json)) {
        json_object_foreach(json, key, member)
            if (!is_item || !string_equal(key, "backend")) /* an item is named by its backend */
                flatten(arena, lines, *name ? arena_format(arena, "%s %s", name, key) : key, member,
                        false);
    } else if (json_is_object(json_array_get(json, 0))) {
        for (size_t i = 0; i < json_array_size(json); i++)
            flatten(arena, lines, arena_format(arena, "%s %s", name, item_name(arena, json, i)),
                    json_array_get(json, i), true);
    } else {
        struct provenance_line line = {name, plain(arena, json),
                                       strings_find(STRINGS(incidental), name) >= 0};
        if (*line.value)
            LIST_ADD(arena, *lines, line);
    }
}

provenance_lines run_json_lines(const struct run_json *run, struct arena *arena) {
    provenance_lines lines = {0};
    flatten(arena, &lines, "", run->root, false);
    return lines;
}
