#include "backend/registry.h"
#include "base/process.h"
#include "base/units.h"
#include "cli/flags.h"
#include "results/csv_files.h"
#include "supervisor/devices.h"

static void print_csv_header(void) {
    fputs("backend,index,name,kind,driver,target,uuid", stdout);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        csv_cell(stdout, false, value_word(limit_names[limit]));
    csv_end_line(stdout);
}

static void print_csv_row(const struct device_info *device) {
    const char *words[] = {device->name, device_kind(device), device->driver, device->target,
                           device->uuid};
    printf("%s,%u", backends[device->backend]->name, device->index);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        csv_cell(stdout, false, value_word(words[i]));
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        csv_cell(stdout, false, value_integer((int64_t)device->limits[limit]));
    csv_end_line(stdout);
}

static void print_device(const struct device_info *device, bool is_default) {
    printf("%s %u: %s (%s%s)\n    %s", backends[device->backend]->name, device->index, device->name,
           device_kind(device), is_default ? ", the default" : "", device->driver);
    if (!string_equal(device->target, device->name))
        printf(", %s", device->target);
    if (device->uuid)
        printf(", %s", device->uuid);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        fputs(limit % 3 ? ", " : "\n    ", stdout);
        if (string_ends(limit_names[limit], "_bytes"))
            printf("%s %s", limit_names[limit], units_bytes((double)device->limits[limit]).text);
        else
            printf("%s %zu", limit_names[limit], device->limits[limit]);
    }
    putchar('\n');
}

static void print_lacks(const struct discovery *discovery, struct arena *arena) {
    lack_list lacks = {0};
    struct hash_index printed = {0};
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        EACH(device, discovery->devices[backend])
            if (backends[backend]->find_lacks)
                backends[backend]->find_lacks(device, arena, &lacks);
    if (!process_find(arena, "gnuplot"))
        LIST_ADD(arena, lacks,
                 (struct lack){"gnuplot", "reports have no figures",
                               "install the package gnuplot-nox, or gnuplot from conda-forge"});
    fputs(lacks.count ? "\nMissing on this machine\n" : "", stdout);
    EACH(lack, lacks)
        if (hash_index_insert(&printed, hash_string(0, lack->what)))
            printf("  %s\n    without it: %s\n    to get it:  %s\n", lack->what, lack->cost,
                   lack->remedy);
    hash_index_release(&printed);
}

static int run(struct invocation *invocation, struct error *error) {
    struct discovery discovery = {0};
    bool is_csv = invocation_flag(invocation, "--csv");
    bool ok = discovery_run(&discovery, NULL, error);
    if (ok && is_csv)
        print_csv_header();
    for (enum backend_id backend = 0; ok && backend < BACKEND_COUNT; backend++) {
        EACH(device, discovery.devices[backend]) {
            if (is_csv)
                print_csv_row(device);
            else
                print_device(device, discovery.devices[backend].count > 1 &&
                                         device == discovery.chosen[backend]);
        }
        if (!discovery.chosen[backend])
            fprintf(is_csv ? stderr : stdout, "%s: %s\n", backends[backend]->name,
                    discovery.unavailable_reasons[backend]);
    }
    if (ok && !is_csv)
        print_lacks(&discovery, &invocation->arena);
    discovery_release(&discovery);
    return ok ? EXIT_OK : EXIT_NOTHING_MEASURED;
}

static const struct flag flags[] = {{"--csv", NULL, "list the devices as CSV", false}, {0}};

const struct cli_command devices_command = {
    "devices",
    "",
    0,
    0,
    "List this machine's devices and their limits, and what the machine lacks",
    flags,
    run,
};
