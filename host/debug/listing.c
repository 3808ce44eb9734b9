#include "host/debug/listing.h"

#include <string.h>

#include "base/bits.h"
#include "base/path.h"
#include "base/text_file.h"
#include "isa/disassemble.h"

enum { MAX_FILE_BYTES = 16 << 20, MAX_ROWS_WITHOUT_TEXT = 1 << 17, TAB_COLUMNS = 4 };

static const char *without_tabs(Arena *arena, const char *line, size_t length) {
    Text text = {0};
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '\t')
            text_append(&text, "    ", TAB_COLUMNS - text.length % TAB_COLUMNS);
        else
            text_append(&text, &line[i], 1);
    }
    const char *copy = arena_string(arena, text_string(&text));
    text_release(&text);
    return copy;
}

static bool ends_in_comment(const ListingRow *row) {
    bool is_inside = row->starts_in_comment;
    for (const char *at = row->text; *at && (is_inside || strncmp(at, "//", 2) != 0); at++) {
        if (strncmp(at, is_inside ? "*/" : "/*", 2) == 0) {
            is_inside = !is_inside;
            at++;
        }
    }
    return is_inside;
}

// A file that cannot be read still has its numbers, so that the views can colour by line.
static void add_file(Arena *arena, Listing *listing, const char *path, const char *given,
                     uint32_t last_line) {
    Text contents = {0};
    Error unread;
    const char *rest = given                                                      ? given
                       : text_file_read(path, MAX_FILE_BYTES, &contents, &unread) ? text_string(&contents)
                                                                                  : "";
    if (listing->rows.count || !*rest)
        LIST_PUSH(arena, listing->rows,
                  (ListingRow){.file = path,
                               .is_heading = true,
                               .text = arena_format(arena, "%s%s", path_base_name(path),
                                                    *rest ? "" : " (its text is not at hand)")});
    for (uint32_t number = 1; *rest || number <= MIN(last_line, MAX_ROWS_WITHOUT_TEXT); number++) {
        size_t length = strcspn(rest, "\n");
        ListingRow row = {.file = path,
                          .number = number,
                          .text = without_tabs(arena, rest, length),
                          .starts_in_comment = number > 1 && ends_in_comment(&LIST_LAST(listing->rows))};
        LIST_PUSH(arena, listing->rows, row);
        rest += length + (rest[length] == '\n');
    }
    text_release(&contents);
}

static void add_instructions(Arena *arena, Listing *listing, const IsaProgram *program) {
    listing->is_machine_code = true;
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        Text text = {0};
        isa_format_instr(&text, program, &program->instrs[pc]);
        LIST_PUSH(arena, listing->rows,
                  (ListingRow){.file = program->files[0],
                               .number = pc,
                               .text = arena_string(arena, text_string(&text))});
        text_release(&text);
    }
}

Listing listing_make(Arena *arena, const IsaProgram *program, const SourceHeader *texts,
                     uint32_t text_count) {
    Listing listing = {0};
    uint32_t *last_lines = ARENA_NEW(arena, uint32_t, program->file_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        IsaLocation location = program->instrs[pc].location;
        last_lines[location.file] = MAX(last_lines[location.file], location.line);
    }
    for (uint32_t i = 0; i < program->source.call_count; i++) {
        IsaLocation site = program->source.calls[i].site;
        last_lines[site.file] = MAX(last_lines[site.file], site.line);
    }
    for (uint32_t file = 0; file < program->file_count; file++) {
        const char *text = NULL;
        for (uint32_t i = 0; i < text_count; i++)
            text = strcmp(texts[i].name, program->files[file]) == 0 ? texts[i].text : text;
        if (last_lines[file])
            add_file(arena, &listing, program->files[file], text, last_lines[file]);
    }
    if (!listing.rows.count)
        add_instructions(arena, &listing, program);
    return listing;
}

static uint32_t first_line_of(const Listing *listing, const char *file) {
    uint32_t row = 0;
    while (row < listing->rows.count &&
           (listing->rows.items[row].number != 1 || strcmp(listing->rows.items[row].file, file) != 0))
        row++;
    return row;
}

uint32_t listing_row_of_call(const Listing *listing, const IsaCall *call) {
    if (listing->is_machine_code || !call->site.line)
        return LISTING_NO_ROW;
    uint64_t row = (uint64_t)first_line_of(listing, call->file) + call->site.line - 1;
    return row < listing->rows.count && listing->rows.items[row].number == call->site.line ? (uint32_t)row
                                                                                           : LISTING_NO_ROW;
}

uint32_t *listing_map(Arena *arena, const Listing *listing, const IsaProgram *program) {
    uint32_t *rows = ARENA_NEW(arena, uint32_t, program->instr_count);
    uint32_t *first_rows = ARENA_NEW(arena, uint32_t, program->file_count);
    for (uint32_t file = 0; file < program->file_count; file++)
        first_rows[file] = first_line_of(listing, program->files[file]);
    for (uint32_t pc = 0, unplaced = 0; pc < program->instr_count; pc++) {
        IsaLocation location = program->instrs[pc].location;
        uint64_t row = listing->is_machine_code ? MIN(pc, listing->rows.count - 1)
                                                : (uint64_t)first_rows[location.file] + location.line - 1;
        bool is_listed = listing->is_machine_code || (location.line && row < listing->rows.count &&
                                                      listing->rows.items[row].number == location.line);
        rows[pc] = is_listed ? (uint32_t)row : rows[pc ? pc - 1 : 0];
        for (; is_listed && unplaced < pc && !rows[unplaced]; unplaced++) // those before the first line
            rows[unplaced] = rows[pc];
        unplaced = is_listed ? program->instr_count : unplaced;
    }
    return rows;
}

static bool has_code_like(const Listing *listing, uint32_t row, const char *text) {
    if (row >= listing->rows.count || !listing->rows.items[row].has_code)
        return false;
    const char *own = listing->rows.items[row].text;
    return !text || strcmp(own + strspn(own, " "), text + strspn(text, " ")) == 0;
}

uint32_t listing_find_moved(const Listing *listing, const Listing *earlier, uint32_t row) {
    const char *text = earlier->rows.items[row].text;
    for (uint32_t distance = 0; distance < MAX(listing->rows.count, earlier->rows.count); distance++) {
        if (has_code_like(listing, row + distance, text))
            return row + distance;
        if (distance <= row && has_code_like(listing, row - distance, text))
            return row - distance;
    }
    return has_code_like(listing, row, NULL) ? row : listing->rows.count;
}

void listing_mark_code(Listing *listing, const IsaProgram *program, const uint32_t *row_of_pc) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++)
        listing->rows.items[row_of_pc[pc]].has_code = true;
    uint32_t count = 0;
    for (uint32_t row = 0; row < listing->rows.count; row++) {
        if (listing->rows.items[row].has_code)
            listing->code_columns =
                MAX(listing->code_columns, (uint32_t)strlen(listing->rows.items[row].text));
        listing->rows.items[row].hue = count % LISTING_HUES;
        count += listing->is_machine_code ? isa_has(program->instrs[row].op, ISA_CONTROL)
                                          : listing->rows.items[row].has_code;
    }
}
