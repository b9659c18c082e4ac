#include "backend/api/backend.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "supervisor/devices.h"

static void list_header(struct row_printer *listing, struct arena *arena) {
    static const char *const names[] = {"backend", "index",  "name", "kind",
                                        "driver",  "target", "uuid"};
    value_list cells = {0};
    for (size_t i = 0; i < COUNT_OF(names) + LIMIT_COUNT; i++)
        LIST_ADD(arena, cells,
                 value_word(i < COUNT_OF(names) ? names[i] : limit_names[i - COUNT_OF(names)]));
    listing->width = cells.count;
    listing_add(listing, cells.items);
}

static void list_device(struct row_printer *listing, struct arena *arena,
                        const struct device_info *device) {
    value_list cells = {0};
    const char *words[] = {device->name, device_kind(device), device->driver, device->target,
                           device->uuid};
    LIST_ADD(arena, cells, value_word(backends[device->backend].name));
    LIST_ADD(arena, cells, value_integer(device->index));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_ADD(arena, cells, value_word(words[i]));
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        LIST_ADD(arena, cells, value_integer((int64_t)device->limits[limit]));
    listing_add(listing, cells.items);
}

static void print_device(const struct device_info *device, bool is_default) {
    printf("%s %u: %s (%s%s)\n    %s", backends[device->backend].name, device->index, device->name,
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

static int run(struct invocation *invocation, struct error *error) {
    struct discovery discovery = {0};
    struct row_printer listing = {.is_csv = invocation_flag(invocation, "--csv")};
    bool wanted[BACKEND_COUNT];
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        wanted[backend] = true;
    bool ok = discovery_start(&discovery, wanted, error);
    discovery_finish(&discovery);
    if (ok && listing.is_csv)
        list_header(&listing, &invocation->arena);
    for (enum backend_id backend = 0; ok && backend < BACKEND_COUNT; backend++) {
        EACH(device, discovery.devices[backend]) {
            if (listing.is_csv)
                list_device(&listing, &invocation->arena, device);
            else
                print_device(device, discovery.devices[backend].count > 1 &&
                                         device == discovery.chosen[backend]);
        }
        if (!discovery.chosen[backend])
            fprintf(listing.is_csv ? stderr : stdout, "%s: %s\n", backends[backend].name,
                    discovery.unavailable_reasons[backend]);
    }
    discovery_release(&discovery);
    return ok ? EXIT_OK : EXIT_NOTHING_MEASURED;
}

static const struct flag flags[] = {{"--csv", NULL, "list the devices as CSV", false}, {0}};

const struct cli_command devices_command = {
    "devices",
    "",
    0,
    0,
    "List this machine's devices and their limits, and why a backend is missing",
    flags,
    run,
};
