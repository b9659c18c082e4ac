#include "render/chart/draw.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "render/chart/script.h"

/* The slowest first. gnuplot succeeds on a full disk, so each file must be seen to end. */
static const struct format {
    const char *extension, *ending;
} formats[] = {{"png", "IEND"}, {"pdf", "%%EOF"}, {"svg", "</svg>"}};

/* One run of gnuplot. */
struct drawing {
    const struct chart *chart;
    const struct format *format;
    struct process process;
};

struct studio {
    struct arena *arena;
    const char *folder;
    string_list *excuses;
    LIST(struct drawing) drawings;
    size_t finished;
};

static const char *path_of(const struct studio *studio, const struct chart *chart,
                           const char *extension) {
    return arena_format(studio->arena, "%s/%s.%s", studio->folder, chart->name, extension);
}

static bool is_complete(const char *path, const struct format *format) {
    enum { TAIL_BYTES = 32 };
    struct file_view view = {0};
    struct error ignored;
    bool complete = file_view_init(&view, path, &ignored) && view.size > TAIL_BYTES &&
                    memmem(view.bytes + view.size - TAIL_BYTES, TAIL_BYTES, format->ending,
                           strlen(format->ending));
    file_view_release(&view);
    return complete;
}

static bool write_if_changed(const char *path, const struct text *contents, bool *changed,
                             struct error *error) {
    struct file_view old = {0};
    struct error ignored;
    bool is_same = file_view_init(&old, path, &ignored) && old.size == contents->length &&
                   memcmp(old.bytes, contents->bytes, old.size) == 0;
    file_view_release(&old);
    *changed |= !is_same;
    return is_same || file_write(path, contents->bytes, contents->length, error);
}

/* Images of an unchanged script stay, so that a machine that cannot draw them can show them. */
static bool write_sources(const struct studio *studio, struct chart *chart, struct error *error) {
    struct arena scratch = {0};
    struct text script = {0}, data = {0};
    bool changed = false;
    script_compose(&scratch, chart, &script, &data);
    arena_release(&scratch);
    bool ok = write_if_changed(path_of(studio, chart, "gp"), &script, &changed, error) &&
              write_if_changed(path_of(studio, chart, "dat"), &data, &changed, error);
    for (size_t i = 0; changed && i < COUNT_OF(formats); i++)
        unlink(path_of(studio, chart, formats[i].extension));
    text_release(&script);
    text_release(&data);
    return ok;
}

static void finish_next(struct studio *studio) {
    struct drawing *drawing = &studio->drawings.items[studio->finished++];
    const char *path = path_of(studio, drawing->chart, drawing->format->extension);
    struct text output = {0};
    bool succeeded = process_finish(&drawing->process, &output);
    string_list lines = string_split(studio->arena, text_finish(&output, studio->arena), "\n");
    if (succeeded && is_complete(path, drawing->format))
        return;
    unlink(path);
    strings_add_once(studio->arena, studio->excuses,
                     arena_format(studio->arena, "gnuplot could not draw %s: %s",
                                  drawing->chart->name,
                                  !succeeded && lines.count ? lines.items[lines.count - 1]
                                                            : "it left no complete image"));
}

static void start(struct studio *studio, const char *gnuplot, const struct chart *chart,
                  const struct format *format) {
    struct arena *arena = studio->arena;
    const char *arguments[] = {gnuplot, "--default-settings", "-e",
                               arena_format(arena, "format = '%s'", format->extension),
                               arena_format(arena, "%s.gp", chart->name)};
    struct process_setup setup = {STRINGS(arguments), .folder = studio->folder};
    struct drawing drawing = {chart, .format = format};
    struct error error;
    unlink(path_of(studio, chart, format->extension));
    if (process_start(&drawing.process, &setup, &error))
        LIST_ADD(arena, studio->drawings, drawing);
    else
        strings_add_once(arena, studio->excuses, arena_string(arena, error.message));
}

/* One more than the cores, since gnuplot spends part of its short life waiting. */
static size_t most_at_once(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 2 : (size_t)CPU_COUNT(&allowed) + 1;
}

static void draw(struct studio *studio, const struct chart *chart, bool runs_templates) {
    struct arena *arena = studio->arena;
    const char *gnuplot = process_find(arena, "gnuplot");
    gnuplot = gnuplot && *gnuplot != '/' ? path_resolve(arena, gnuplot) : gnuplot;
    if (chart->template && !runs_templates) {
        LIST_ADD(arena, *studio->excuses,
                 arena_format(arena,
                              "%s was not redrawn: its template is a program, which runs only "
                              "with --templates",
                              chart->name));
    } else if (!gnuplot) {
        strings_add_once(arena, studio->excuses,
                         "gnuplot is not installed, so no figure was drawn; 'ksweep report' draws "
                         "them where it is");
    } else {
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            if (studio->drawings.count - studio->finished >= most_at_once())
                finish_next(studio);
            start(studio, gnuplot, chart, &formats[i]);
        }
    }
}

static void hang_if_drawn(const struct studio *studio, const struct chart *chart,
                          struct gallery *gallery) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!file_exists(path_of(studio, chart, formats[i].extension)))
            return;
    struct arena *arena = gallery->arena;
    LIST_ADD(arena, gallery->figures,
             (struct figure){arena_string(arena, chart->name),
                             arena_format(arena, "%s: %s; %s", chart->title, chart->value.label,
                                          chart->subtitle)});
}

bool gallery_draw(struct gallery *gallery, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error) {
    struct arena *arena = gallery->arena;
    struct studio studio = {arena, path_join(arena, folder, "figures"),
                            .excuses = &gallery->excuses};
    bool ok = !charts.count || folder_create(studio.folder, error);
    EACH(chart, charts) {
        ok = ok && write_sources(&studio, chart, error);
        if (ok)
            draw(&studio, chart, runs_templates);
    }
    while (studio.finished < studio.drawings.count)
        finish_next(&studio);
    EACH(chart, charts)
        hang_if_drawn(&studio, chart, gallery);
    return ok;
}

void gallery_add_figures(const struct gallery *gallery, struct document *document) {
    EACH(figure, gallery->figures)
        document_add(document, BLOCK_FIGURE, "%s", figure->caption)->figure =
            arena_format(document->arena, "figures/%s", figure->name);
}
