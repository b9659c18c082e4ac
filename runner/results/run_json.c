#include "results/run_json.h"

#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/file.h"
#include "base/process.h"
#include "base/version.h"
#include "host/cpu.h"
#include "results/results.h"

/* One call gives both: "# branch.oid HASH" among the headers, and a line for each changed file. */
static json_t *describe_git(struct arena *arena, const char *folder) {
    static const char *const command[] = {
        "git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno"};
    static const char header[] = "# branch.oid ";
    struct text output = {0};
    bool ok = process_run(STRINGS(command), folder, &output), is_dirty = false;
    string_list lines = string_split(arena, text_finish(&output, arena), "\n");
    const char *commit = NULL;
    EACH(line, lines) {
        commit = string_starts(*line, header) ? *line + strlen(header) : commit;
        is_dirty |= **line != '#';
    }
    if (!ok || !commit || *commit == '(')
        return json_null();
    return json_pack("{so,sb}", "commit", json_from_text(commit), "dirty", is_dirty);
}

static json_t *describe_host(struct arena *arena) {
    struct utsname system = {0};
    uname(&system);
    return json_pack("{so,so,so,si}", "name", json_from_text(system.nodename), "system",
                     json_from_text(arena_format(arena, "%s %s %s", system.sysname, system.release,
                                                 system.machine)),
                     "cpu", json_from_text(host_cpu_name(arena)), "cores", (int)host_core_count());
}

static json_t *describe_protocol(const struct measure_options *measuring) {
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

void provenance_init(struct provenance *provenance, const struct experiment *experiment,
                     string_list command, const struct run_options *options) {
    struct arena arena = {0};
    json_t *root = provenance->root =
        json_pack("{si,s{ss,ss},so}", "version", RESULTS_FORMAT_VERSION, "tool", "name", "ksweep",
                  "version", KSWEEP_VERSION, "started", describe_now());
    json_object_set_new(root, "command", json_from_strings(command));
    json_object_set_new(root, "experiment",
                        json_pack("{so,so}", "name", json_from_text(experiment->name), "settings",
                                  json_from_strings(options->settings)));
    json_object_set_new(root, "selection", describe_selection(options));
    json_object_set_new(root, "seed", json_integer((json_int_t)experiment->measuring.seed));
    json_object_set_new(root, "protocol", describe_protocol(&experiment->measuring));
    json_object_set_new(root, "host", describe_host(&arena));
    json_object_set_new(root, "devices", json_array());
    json_object_set_new(root, "compilers", json_array());
    json_object_set_new(root, "tools", json_object());
    json_object_set_new(root, "git", describe_git(&arena, experiment->folder));
    json_object_set_new(root, "sources", json_object());
    json_object_set_new(root, "dependencies", json_object());
    arena_release(&arena);
}

void provenance_release(struct provenance *provenance) {
    json_decref(provenance->root);
    provenance->root = NULL;
}

void provenance_add_device(struct provenance *provenance, const char *backend,
                           const struct device_info *device) {
    json_t *json = json_object();
    json_put_text(json, "backend", backend);
    json_put_text(json, "name", device->name);
    json_put_text(json, "kind", device_kind(device));
    json_put_text(json, "uuid", device->uuid);
    json_put_text(json, "driver", device->driver);
    json_put_text(json, "target", device->target);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_put_number(json, limit_names[limit], (double)device->limits[limit]);
    json_array_append_new(json_object_get(provenance->root, "devices"), json);
}

void provenance_add_compiler(struct provenance *provenance, const char *backend,
                             const char *compiler, string_list flags) {
    json_t *compilers = json_object_get(provenance->root, "compilers"), *known;
    json_t *json = json_pack("{ss,so,so}", "backend", backend, "compiler", json_from_text(compiler),
                             "flags", json_from_strings(flags));
    size_t index;
    bool is_new = true;
    json_array_foreach(compilers, index, known)
        is_new = is_new && !json_equal(known, json);
    if (is_new)
        json_array_append(compilers, json);
    json_decref(json);
}

bool provenance_add_tool(struct provenance *provenance, const char *name, const char *identity,
                         struct error *error) {
    json_t *tools = json_object_get(provenance->root, "tools"), *now = json_from_text(identity);
    const json_t *known = json_object_get(tools, name);
    bool ok = !known || json_equal(known, now) ||
              error_set(error, "the run began with '%s' as %s, and would go on with '%s'",
                        json_get_text(tools, name), name, identity);
    if (!known)
        json_object_set(tools, name, now);
    json_decref(now);
    return ok;
}

size_t provenance_build_size(const struct provenance *provenance) {
    return json_object_size(json_object_get(provenance->root, "tools")) +
           json_object_size(json_object_get(provenance->root, "dependencies"));
}

void provenance_add_resumption(struct provenance *provenance) {
    struct utsname system = {0};
    uname(&system);
    json_object_update_missing_new(provenance->root,
                                   json_pack("{s{},s{}}", "tools", "dependencies"));
    if (!json_is_array(json_object_get(provenance->root, "resumed")))
        json_object_set_new(provenance->root, "resumed", json_array());
    json_array_append_new(
        json_object_get(provenance->root, "resumed"),
        json_pack("{so,so}", "started", describe_now(), "host", json_from_text(system.nodename)));
}

bool provenance_write(const struct provenance *provenance, const char *folder,
                      struct error *error) {
    struct arena arena = {0};
    struct file_draft draft;
    bool ok = file_draft_open(&draft, path_join(&arena, folder, "run.json"), error);
    if (ok) {
        json_dumpf(provenance->root, draft.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        fputc('\n', draft.stream);
        ok = file_draft_commit(&draft, error);
    }
    arena_release(&arena);
    return ok;
}
