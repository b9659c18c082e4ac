#include "analysis/published/units.h"

#include <ctype.h>
#include <string.h>

static const struct published_unit units[] = {
    {"s sec secs seconds", COLUMN_TIME, 1e6},
    {"ms msec milliseconds", COLUMN_TIME, 1e3},
    {"us usec microseconds", COLUMN_TIME, 1},
    {"ns nsec nanoseconds", COLUMN_TIME, 1e-3},
    {"mb_per_s mb_per_sec mbytes_per_s mbytes_per_sec", COLUMN_GB_PER_S, 1e-3},
    {"gb_per_s gb_per_sec gbytes_per_s gbytes_per_sec", COLUMN_GB_PER_S, 1},
    {"tb_per_s tb_per_sec", COLUMN_GB_PER_S, 1e3},
    {"mib_per_s mib_per_sec mibytes_per_sec", COLUMN_GB_PER_S, 0x1p20 / 1e9},
    {"gib_per_s gib_per_sec gibytes_per_sec", COLUMN_GB_PER_S, 0x1p30 / 1e9},
    {"mbit_per_s", COLUMN_GB_PER_S, 1e-3 / 8},
    {"gbit_per_s", COLUMN_GB_PER_S, 1.0 / 8},
    {"mflop_per_s mflops mflops_per_s", COLUMN_GFLOP_PER_S, 1e-3},
    {"gflop_per_s gflops gflops_per_s", COLUMN_GFLOP_PER_S, 1},
    {"tflop_per_s tflops tflops_per_s", COLUMN_GFLOP_PER_S, 1e3},
    {"items_per_s", COLUMN_ITEMS_PER_S, 1},
    {"speedup speed_up x", COLUMN_SPEEDUP, 1},
};

const char *plain_name(struct arena *arena, const char *text) {
    struct text spelled = {0};
    for (const char *at = text; *at; at++)
        if (string_starts(at, "\u00b5") || string_starts(at, "\u03bc"))
            text_add_char(&spelled, 'u'), at++;
        else if (*at == '\xb5' && at > text && isascii(at[-1])) /* µ in a stored table */
            text_add_char(&spelled, 'u');
        else if (string_starts(at, "\u00d7"))
            text_add(&spelled, " x"), at++;
        else if (string_starts(at, "Mb/") || string_starts(at, "Gb/"))
            text_format(&spelled, "%cbit", tolower(*at)), at++;
        else if (*at == '/')
            text_add(&spelled, " per ");
        else
            text_add_char(&spelled, (char)(isalnum((unsigned char)*at) ? tolower(*at) : ' '));
    return strings_join(arena, string_split(arena, text_finish(&spelled, arena), " "), "_");
}

const struct published_unit *unit_at_end(struct arena *arena, const char *name, const char **rest) {
    for (const char *word = name; *word; word += strcspn(word, "_"), word += *word == '_') {
        bool follows_per = word - name >= 4 && string_starts(word - 4, "per_");
        for (size_t i = 0; i < COUNT_OF(units) && !follows_per; i++)
            if (strings_find(string_split(arena, units[i].spellings, " "), word) >= 0) {
                *rest = arena_copy(arena, name, word > name ? (size_t)(word - name) - 1 : 0);
                return &units[i];
            }
    }
    *rest = name;
    return NULL;
}

const struct published_unit *unit_named(struct arena *arena, const char *text) {
    const char *rest;
    const struct published_unit *unit = unit_at_end(arena, plain_name(arena, text), &rest);
    return *rest ? NULL : unit;
}
