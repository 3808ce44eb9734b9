// A kernel's source as one list of rows: the lines of its first file, then those of each other file that has
// code. A program without line numbers is listed by its instructions instead.
#pragma once

#include "base/list.h"
#include "frontend/source/source.h"
#include "isa/program.h"

enum { LISTING_HUES = 8 };
#define LISTING_NO_ROW UINT32_MAX

typedef struct {
    const char *file;
    uint32_t number;  // of the line, or of the instruction
    const char *text; // with spaces for tabs
    bool is_heading;  // it names a file, and has no number
    bool has_code;
    bool starts_in_comment;
    uint8_t hue; // rows with code take the hues in turn
} ListingRow;

typedef struct {
    LIST(ListingRow) rows;
    uint32_t code_columns; // of the longest row with code
    bool is_machine_code;
} Listing;

// The texts stand for the files of their names.
Listing listing_make(Arena *arena, const IsaProgram *program, const SourceHeader *texts, uint32_t text_count);
// The row of each instruction of the listing's program, or of another build of it. One without a line of its
// own goes with the instruction before it.
uint32_t *listing_map(Arena *arena, const Listing *listing, const IsaProgram *program);
// The row that makes a call, or LISTING_NO_ROW.
uint32_t listing_row_of_call(const Listing *listing, const IsaCall *call);
// Where a row of an earlier version of the source is now: the nearest row of code with its text, or else the
// same row if that has code. The number of rows if neither is there.
uint32_t listing_find_moved(const Listing *listing, const Listing *earlier, uint32_t row);
// Marks the rows that have instructions, and gives them their colours in the charts.
void listing_mark_code(Listing *listing, const IsaProgram *program, const uint32_t *row_of_pc);
