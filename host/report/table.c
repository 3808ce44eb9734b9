#include "host/report/table.h"

#include <string.h>

#include "base/bits.h"

void table_begin_row(Table *table) {
    LIST_PUSH(&table->report->arena, table->rows, (TableRow){0});
}

void table_add(Table *table, Tone tone, const char *text) {
    LIST_PUSH(&table->report->arena, LIST_LAST(table->rows), (TableCell){.text = text, .tone = tone});
}

void table_add_remark(Table *table, Tone tone, const char *text) {
    LIST_PUSH(&table->report->arena, LIST_LAST(table->rows), (TableCell){text, tone, true});
}

void table_add_titles(Table *table, const char *const *titles) {
    for (; *titles; titles++)
        table_add(table, TONE_FAINT, report_words(table->report, "%s", *titles));
}

// In characters of UTF-8.
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_row(const Table *table, const TableRow *row, const int *widths) {
    int spaces = 0; // printed only once more text follows, so that no line ends in spaces
    for (uint32_t column = 0; column < row->count; column++) {
        const TableCell *cell = &row->items[column];
        int padding = cell->runs_on ? 0 : widths[column] - width_of(cell->text);
        bool is_right = table->alignment[MIN(column, strlen(table->alignment) - 1)] == 'r';
        spaces += 2 + (is_right ? padding : 0);
        if (*cell->text) {
            report_format(table->report, "%*s", spaces, "");
            report_paint(table->report, cell->tone, "%s", cell->text);
            spaces = 0;
        }
        spaces += is_right ? 0 : padding;
    }
    report_format(table->report, "\n");
}

void table_print(const Table *table) {
    uint32_t column_count = 0;
    LIST_EACH (row, table->rows)
        column_count = MAX(column_count, row->count);
    int *widths = ARENA_NEW(&table->report->arena, int, column_count);
    LIST_EACH (row, table->rows) {
        for (uint32_t column = 0; column < row->count && !row->items[column].runs_on; column++)
            widths[column] = MAX(widths[column], width_of(row->items[column].text));
    }
    LIST_EACH (row, table->rows)
        print_row(table, row, widths);
}
