#include "results/csv_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "results/columns.h"

const struct csv_column sample_columns[] = {
    {"case", "string", "", "the case, as in results.csv"},
    {"restart", "integer", "", "the number of the process that took the sample"},
    {"repetition", "integer", "", "its place among that restart's samples, from 1"},
    {"time_us", "number", "us", "the time of one launch or call"},
    {"calls", "integer", "", "how many calls the time is the mean of"},
    {"confirmation", "integer", "", "1 for a claim's fresh restarts"},
    {"warnings", "string", "", "those of its restart, with spaces between"},
    {"device", "string", "", "the device's name"},
    {"clock_mhz", "number", "MHz", "the clock of a GPU's cores, just after that restart's samples"},
    {"temperature_c", "number", "C", "a GPU's temperature at the same moment"},
    {0},
};

const struct csv_column step_columns[] = {
    {"case", "string", "", "the case, as in results.csv"},
    {"device", "string", "", "the device's name"},
    {"step", "integer", "", "its place among the case's steps, from 1"},
    {"name", "string", "", "its name, or else its kernel, its call, or the ends of its copy"},
    {"kind", "string", "", "kernel, copy or call"},
    {"count", "integer", "", "how often it runs in one sample"},
    {"time_us", "number", "us", "the median time of all those together"},
    {"ci_low_us", "number", "us", "the low end of the 95% interval"},
    {"ci_high_us", "number", "us", "the high end of the 95% interval"},
    {0},
};

static void write_word(FILE *stream, const char *word) {
    bool is_formula = *word && strchr("=+-@\t\r", *word), needs_quotes = strpbrk(word, ",\"\r\n");
    fputs(needs_quotes ? "\"" : "", stream);
    fputs(is_formula ? "'" : "", stream);
    for (; *word; word++) {
        if (*word == '"')
            fputc('"', stream);
        fputc(*word, stream);
    }
    fputs(needs_quotes ? "\"" : "", stream);
}

void csv_cell(FILE *stream, bool is_first, struct value value) {
    if (!is_first)
        fputc(',', stream);
    double unused;
    if (value.kind == VALUE_WORD && !value_names_number(value, &unused)) {
        write_word(stream, value.word);
        return;
    }
    struct text number = {0};
    value_print(&number, value);
    fputs(text_string(&number), stream);
    text_release(&number);
}

void csv_end_line(FILE *stream) {
    fputs("\r\n", stream);
}

static void write_header(FILE *stream, const struct csv_column *table) {
    for (const struct csv_column *column = table; column->name; column++)
        csv_cell(stream, column == table, value_word(column->name));
    csv_end_line(stream);
}

struct value csv_measured(struct value value) {
    if (value.kind != VALUE_REAL)
        return value;
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value.real);
    return value_number(strtod(digits, NULL));
}

bool csv_write_results(const struct results *results, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    struct arena arena = {0};
    column_list columns = columns_of(&arena, results);
    LIST_KEEP(column, columns, !column_is_hidden(column));
    EACH(column, columns)
        csv_cell(draft.stream, column == columns.items, value_word(column->name));
    csv_end_line(draft.stream);
    EACH(row, results->rows) {
        EACH(column, columns) {
            struct value cell = column_cell(&arena, results, row, column);
            csv_cell(draft.stream, column == columns.items,
                     column->parameter ? cell : csv_measured(cell));
        }
        csv_end_line(draft.stream);
    }
    arena_release(&arena);
    return file_draft_commit(&draft, error);
}

static void write_restart(FILE *stream, const struct row *row, const struct restart *restart) {
    struct arena arena = {0};
    const char *warnings = restart->warnings ? warnings_string(&arena, restart->warnings) : "";
    for (size_t i = 0; i < restart->times_us.count; i++) {
        fprintf(stream, "%s,%u,%zu,%.9g,%.0f,%d,%s", case_name(row->summary.id).text,
                restart->number, i + 1, restart->times_us.items[i],
                restart->calls > 1 ? restart->calls : 1, restart->stage == STAGE_CONFIRMATION,
                warnings);
        csv_cell(stream, false, row->summary.parameters[PARAMETER_DEVICE]);
        csv_cell(stream, false, value_number(restart->clock_mhz));
        csv_cell(stream, false, value_number(restart->temperature_c));
        csv_end_line(stream);
    }
    arena_release(&arena);
}

bool csv_write_samples(const struct results *results, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    write_header(draft.stream, sample_columns);
    EACH(row, results->rows)
        if (status_has_times(row->status))
            EACH(restart, row->restarts)
                write_restart(draft.stream, row, restart);
    return file_draft_commit(&draft, error);
}

static void write_step(FILE *stream, const struct row *row, const struct step_result *step) {
    struct case_name name = case_name(row->summary.id);
    const struct value cells[] = {
        value_word(name.text),
        row->summary.parameters[PARAMETER_DEVICE],
        value_integer(step - row->steps.items + 1),
        value_word(step->name),
        value_word(operation_names[step->kind]),
        value_integer(step->count),
        value_number(step->time.value),
        value_number(step->time.low),
        value_number(step->time.high),
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        csv_cell(stream, i == 0, csv_measured(cells[i]));
    csv_end_line(stream);
}

bool csv_write_steps(const struct results *results, const char *path, struct error *error) {
    struct file_draft draft = {0};
    EACH(row, results->rows) {
        if (!row->steps.count || !status_has_times(row->status))
            continue;
        if (!draft.stream) {
            if (!file_draft_open(&draft, path, error))
                return false;
            write_header(draft.stream, step_columns);
        }
        EACH(step, row->steps)
            write_step(draft.stream, row, step);
    }
    return !draft.stream || file_draft_commit(&draft, error);
}
