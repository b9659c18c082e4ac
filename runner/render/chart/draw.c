#include "render/chart/draw.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "host/cpu.h"
#include "render/chart/script.h"

enum { TIME_LIMIT_S = 60 }; /* of one run of gnuplot */

/* The slowest format is first. gnuplot succeeds on a full disk, so each file's end is checked. */
static const struct format {
    const char *extension, *ending;
} formats[] = {{"png", "IEND"}, {"pdf", "%%EOF"}, {"svg", "</svg>"}};

/* A chart on its way to becoming a figure. */
struct pending_figure {
    struct chart *chart;
    const char *caption;
    bool has_changed; /* its script or its data */
    unsigned drawn;   /* a bit for each of `formats` that has been drawn anew */
};

/* One run of gnuplot. An image replaces the old one only when it is complete. */
struct drawing {
    struct pending_figure *figure;
    const struct format *format;
    struct file_draft image;
    struct process process;
    int64_t start_ns;
};

struct drawing_queue {
    struct arena *arena;
    const char *folder;
    string_list *skip_reasons;
    LIST(struct drawing) drawings;
    size_t finished;
    size_t cores; /* one more gnuplot than these runs, since each spends some time waiting */
    struct error *error;
    bool cannot_write; /* then `error` is set */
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

static bool write_sources(const struct drawing_queue *queue, struct pending_figure *figure,
                          struct error *error) {
    struct arena scratch = {0};
    struct text script = {0}, data = {0};
    struct chart *chart = figure->chart;
    figure->caption = arena_string(queue->arena, script_compose(&scratch, chart, &script, &data));
    arena_release(&scratch);
    bool ok = write_if_changed(path_of(queue, chart, "gp"), &script, &figure->has_changed, error) &&
              write_if_changed(path_of(queue, chart, "dat"), &data, &figure->has_changed, error);
    text_release(&script);
    text_release(&data);
    return ok;
}

/* gnuplot leaves > as it is, but XML forbids it after ]]. This writes the image again. */
static bool escape_brackets(struct file_draft *svg, struct error *error) {
    struct text text = {0};
    bool ok = file_read(svg->temporary, &text, error);
    const char *rest = text_string(&text);
    for (const char *found; ok && (found = strstr(rest, "]]>")); rest = found + 3)
        fprintf(svg->stream, "%.*s]]&gt;", (int)(found - rest), rest);
    fputs(rest == text_string(&text) ? "" : rest, svg->stream);
    text_release(&text);
    return ok;
}

/* gnuplot does not say why an image is incomplete. A write of our own finds a full disk. */
static bool can_grow(struct file_draft *image, struct error *error) {
    static const char filler[1 << 16];
    return (fseek(image->stream, 0, SEEK_END) == 0 &&
            descriptor_write(fileno(image->stream), filler, sizeof filler)) ||
           error_errno(error, "cannot write %s", image->path);
}

static void finish_next(struct drawing_queue *queue) {
    struct drawing *drawing = &queue->drawings.items[queue->finished++];
    struct text output = {0};
    bool succeeded = process_finish(&drawing->process, &output);
    string_list lines = string_split(queue->arena, text_finish(&output, queue->arena), "\n");
    if (succeeded && is_complete(drawing->image.temporary, drawing->format)) {
        bool is_svg = string_equal(drawing->format->extension, "svg");
        queue->cannot_write |= is_svg && !escape_brackets(&drawing->image, queue->error);
        queue->cannot_write |= !file_draft_commit(&drawing->image, queue->error);
        drawing->figure->drawn |= 1U << (drawing->format - formats);
        return;
    }
    queue->cannot_write |= !can_grow(&drawing->image, queue->error);
    file_draft_discard(&drawing->image);
    bool lacks_format = LIST_ANY(line, lines, strstr(*line, "unknown or ambiguous terminal type"));
    const char *cause = clock_ms_since(drawing->start_ns) >= 1e3 * TIME_LIMIT_S
                            ? arena_format(queue->arena, "it took over %d s", TIME_LIMIT_S)
                        : !succeeded && lines.count ? lines.items[lines.count - 1]
                                                    : "it left no complete image";
    strings_add_once(queue->arena, queue->skip_reasons,
                     arena_format(queue->arena, "gnuplot could not draw %s: %s",
                                  lacks_format ? "PNG or PDF images" : drawing->figure->chart->name,
                                  lacks_format ? "it was built without cairo" : cause));
}

static void start(struct drawing_queue *queue, const char *gnuplot, struct pending_figure *figure,
                  const struct format *format) {
    struct arena *arena = queue->arena;
    struct drawing drawing = {figure, format, .start_ns = clock_ns()};
    if (!file_draft_open(&drawing.image, path_of(queue, figure->chart, format->extension),
                         queue->error)) {
        queue->cannot_write = true;
        return;
    }
    struct text settings = {0};
    text_format(&settings, "format = '%s'; image = ", format->extension);
    script_quote(&settings, path_name(drawing.image.temporary));
    const char *arguments[] = {gnuplot, "--default-settings", "-e", text_finish(&settings, arena),
                               arena_format(arena, "%s.gp", figure->chart->name)};
    struct process_setup setup = {STRINGS(arguments), .folder = queue->folder,
                                  .time_limit_s = TIME_LIMIT_S};
    struct error error;
    if (process_start(&drawing.process, &setup, &error)) {
        LIST_ADD(arena, queue->drawings, drawing);
    } else {
        file_draft_discard(&drawing.image);
        strings_add_once(arena, queue->skip_reasons, arena_string(arena, error.message));
    }
}

static void draw(struct drawing_queue *queue, struct pending_figure *figure, bool runs_templates) {
    const struct chart *chart = figure->chart;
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
            start(queue, gnuplot, figure, &formats[i]);
        }
    }
}

/* Images of an unchanged script stay, so that a machine that cannot draw them can show them. After
 * a failed write all images stay, and a new script goes, so that it is new the next time too. */
static void remove_stale_files(const struct drawing_queue *queue,
                               const struct pending_figure *figure) {
    if (!figure->has_changed || figure->drawn + 1 == 1U << COUNT_OF(formats))
        return;
    if (queue->cannot_write)
        unlink(path_of(queue, figure->chart, "gp"));
    for (size_t i = 0; !queue->cannot_write && i < COUNT_OF(formats); i++)
        if (!(figure->drawn >> i & 1))
            unlink(path_of(queue, figure->chart, formats[i].extension));
}

static void add_if_drawn(const struct drawing_queue *queue, const struct pending_figure *figure,
                         struct figure_set *figures) {
    const struct chart *chart = figure->chart;
    if (!file_exists(path_of(queue, chart, "svg")))
        return;
    bool has_png = file_exists(path_of(queue, chart, "png"));
    LIST_ADD(figures->arena, figures->drawn,
             (struct figure){arena_string(figures->arena, chart->name), figure->caption,
                             chart->style.hides_heading, has_png ? "png" : "svg"});
}

bool figures_draw(struct figure_set *figures, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error) {
    struct arena *arena = figures->arena;
    struct drawing_queue queue = {arena, path_join(arena, folder, "figures"),
                                  &figures->skip_reasons, .cores = host_core_count(),
                                  .error = error};
    struct pending_figure *pending = arena_new(arena, charts.count, sizeof *pending);
    queue.cannot_write = charts.count && !folder_create(queue.folder, error);
    for (size_t i = 0; i < charts.count; i++) {
        pending[i].chart = &charts.items[i];
        if (!queue.cannot_write && write_sources(&queue, &pending[i], error))
            draw(&queue, &pending[i], runs_templates);
        else
            queue.cannot_write = true;
    }
    while (queue.finished < queue.drawings.count)
        finish_next(&queue);
    for (size_t i = 0; i < charts.count; i++) {
        remove_stale_files(&queue, &pending[i]);
        add_if_drawn(&queue, &pending[i], figures);
    }
    return !queue.cannot_write;
}

void figure_add(const struct figure *figure, const char *folder, struct document *document) {
    struct block *block = document_add(document, BLOCK_FIGURE, "%s", figure->caption);
    block->figure =
        path_join(document->arena, folder, path_join(document->arena, "figures", figure->name));
    block->shows_caption = figure->lacks_heading;
    block->extension = figure->extension;
}
