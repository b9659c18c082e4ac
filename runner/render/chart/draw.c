#include "render/chart/draw.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "host/cpu.h"
#include "render/chart/script.h"

/* The slowest format is first. gnuplot succeeds on a full disk, so each file's end is checked. */
static const struct format {
    const char *extension, *ending;
} formats[] = {{"png", "IEND"}, {"pdf", "%%EOF"}, {"svg", "</svg>"}};

/* One run of gnuplot. */
struct drawing {
    const struct chart *chart;
    const struct format *format;
    struct process process;
};

struct drawing_queue {
    struct arena *arena;
    const char *folder;
    string_list *skip_reasons;
    LIST(struct drawing) drawings;
    size_t finished;
    size_t cores; /* one more gnuplot than these runs, since each spends some time waiting */
};

static const char *path_of(const struct drawing_queue *queue, const struct chart *chart,
                           const char *extension) {
    return arena_format(queue->arena, "%s/%s.%s", queue->folder, chart->name, extension);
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
static bool write_sources(const struct drawing_queue *queue, struct chart *chart,
                          struct error *error) {
    struct arena scratch = {0};
    struct text script = {0}, data = {0};
    bool changed = false;
    script_compose(&scratch, chart, &script, &data);
    arena_release(&scratch);
    bool ok = write_if_changed(path_of(queue, chart, "gp"), &script, &changed, error) &&
              write_if_changed(path_of(queue, chart, "dat"), &data, &changed, error);
    for (size_t i = 0; changed && i < COUNT_OF(formats); i++)
        unlink(path_of(queue, chart, formats[i].extension));
    text_release(&script);
    text_release(&data);
    return ok;
}

static void finish_next(struct drawing_queue *queue) {
    struct drawing *drawing = &queue->drawings.items[queue->finished++];
    const char *path = path_of(queue, drawing->chart, drawing->format->extension);
    struct text output = {0};
    bool succeeded = process_finish(&drawing->process, &output);
    string_list lines = string_split(queue->arena, text_finish(&output, queue->arena), "\n");
    if (succeeded && is_complete(path, drawing->format))
        return;
    unlink(path);
    strings_add_once(queue->arena, queue->skip_reasons,
                     arena_format(queue->arena, "gnuplot could not draw %s: %s",
                                  drawing->chart->name,
                                  !succeeded && lines.count ? lines.items[lines.count - 1]
                                                            : "it left no complete image"));
}

static void start(struct drawing_queue *queue, const char *gnuplot, const struct chart *chart,
                  const struct format *format) {
    struct arena *arena = queue->arena;
    const char *arguments[] = {gnuplot, "--default-settings", "-e",
                               arena_format(arena, "format = '%s'", format->extension),
                               arena_format(arena, "%s.gp", chart->name)};
    struct process_setup setup = {STRINGS(arguments), .folder = queue->folder};
    struct drawing drawing = {chart, .format = format};
    struct error error;
    unlink(path_of(queue, chart, format->extension));
    if (process_start(&drawing.process, &setup, &error))
        LIST_ADD(arena, queue->drawings, drawing);
    else
        strings_add_once(arena, queue->skip_reasons, arena_string(arena, error.message));
}

static void draw(struct drawing_queue *queue, const struct chart *chart, bool runs_templates) {
    struct arena *arena = queue->arena;
    const char *gnuplot = process_find(arena, "gnuplot");
    gnuplot = gnuplot && *gnuplot != '/' ? path_resolve(arena, gnuplot) : gnuplot;
    if (chart->template && !runs_templates) {
        strings_format(arena, queue->skip_reasons,
                       "%s was not redrawn: its template is a program, which runs only "
                       "with --templates",
                       chart->name);
    } else if (!gnuplot) {
        strings_add_once(arena, queue->skip_reasons,
                         "gnuplot is not installed, so no figure was drawn; 'ksweep report' draws "
                         "them where it is");
    } else {
        for (size_t i = 0; i < COUNT_OF(formats); i++) {
            if (queue->drawings.count - queue->finished > queue->cores)
                finish_next(queue);
            start(queue, gnuplot, chart, &formats[i]);
        }
    }
}

static void add_if_drawn(const struct drawing_queue *queue, const struct chart *chart,
                         struct figure_set *figures) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!file_exists(path_of(queue, chart, formats[i].extension)))
            return;
    struct arena *arena = figures->arena;
    LIST_ADD(arena, figures->drawn,
             (struct figure){arena_string(arena, chart->name),
                             arena_format(arena, "%s: %s; %s", chart->title, chart->value.label,
                                          chart->subtitle)});
}

bool figures_draw(struct figure_set *figures, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error) {
    struct arena *arena = figures->arena;
    struct drawing_queue queue = {arena, path_join(arena, folder, "figures"),
                                  &figures->skip_reasons, .cores = host_core_count()};
    bool ok = !charts.count || folder_create(queue.folder, error);
    EACH(chart, charts) {
        ok = ok && write_sources(&queue, chart, error);
        if (ok)
            draw(&queue, chart, runs_templates);
    }
    while (queue.finished < queue.drawings.count)
        finish_next(&queue);
    EACH(chart, charts)
        add_if_drawn(&queue, chart, figures);
    return ok;
}

void figures_add(const struct figure_set *figures, struct document *document) {
    EACH(figure, figures->drawn)
        document_add(document, BLOCK_FIGURE, "%s", figure->caption)->figure =
            arena_format(document->arena, "figures/%s", figure->name);
}
