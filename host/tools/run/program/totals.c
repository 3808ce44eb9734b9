#include "host/tools/run/program/totals.h"

#include <inttypes.h>
#include <string.h>

static KernelTotals *row_for(ProgramTotals *totals, const char *name) {
    const json_t *index = json_object_get(totals->rows_by_name, name);
    if (index)
        return &totals->rows.items[json_integer_value(index)];
    json_object_set_new_nocheck(totals->rows_by_name, name, json_integer(totals->rows.count));
    LIST_PUSH(&totals->arena, totals->rows,
              (KernelTotals){.name = arena_string(&totals->arena, name), .has_one_grid = true});
    return &LIST_LAST(totals->rows);
}

static bool have_same_sizes(const ExecGrid *a, const ExecGrid *b) {
    return memcmp(a->global, b->global, sizeof a->global) == 0 &&
           memcmp(a->local, b->local, sizeof a->local) == 0;
}

static void add_to_row(KernelTotals *row, const JournalHeader *launch) {
    row->has_one_grid &= !row->count || have_same_sizes(&row->grid, &launch->grid);
    if (!row->count++ || launch->counters.time_us > row->longest.time_us) {
        row->grid = launch->grid;
        row->longest = launch->counters;
        row->longest_launch = launch->launch;
    }
    row->is_timed |= launch->is_timed;
    row->time_us += launch->counters.time_us;
}

static void add_launch(ProgramTotals *totals, const JournalEntry *entry) {
    const JournalHeader *launch = &entry->header;
    add_to_row(row_for(totals, entry->kernel_name), launch);
    totals->launch_count++;
    totals->timed_count += launch->is_timed;
    totals->compile_seconds += launch->compile_seconds;
    totals->simulate_seconds += launch->simulate_seconds;
#define X(name, ...) totals->sums.name += launch->counters.name;
    TIMING_COUNTERS(X)
#undef X
    if (*entry->json)
        json_array_append_new(totals->launches, json_loads(entry->json, 0, NULL));
}

static void add_library_call(ProgramTotals *totals, const JournalEntry *entry) {
    KernelTotals *row = row_for(totals, entry->kernel_name);
    row->is_estimate = true;
    add_to_row(row, &entry->header);
    totals->library_call_count++;
    totals->estimated_us += entry->header.is_timed ? entry->header.counters.time_us : 0;
}

static void count_new_finding(ProgramTotals *totals, const char *kernel_name, const json_t *finding) {
    const char *severity = json_string_value(json_object_get(finding, "severity"));
    bool is_warning = severity && strcmp(severity, "warning") == 0;
    *(is_warning ? &totals->warning_count : &totals->error_count) += 1;
    if (*kernel_name) {
        KernelTotals *row = row_for(totals, kernel_name);
        *(is_warning ? &row->warning_count : &row->error_count) += 1;
    }
}

// A finding's first entry describes it, and its repeats only add to the count.
static void add_finding(ProgramTotals *totals, const JournalEntry *entry) {
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, entry->header.key);
    json_t *finding = json_object_get(totals->findings_by_key, key);
    if (finding) {
        json_t *count = json_object_get(finding, "count");
        json_integer_set(count, json_integer_value(count) + (json_int_t)entry->header.count);
        return;
    }
    finding = json_loads(entry->json, 0, NULL);
    if (!finding)
        return;
    json_object_set(totals->findings_by_key, key, finding);
    json_array_append_new(totals->findings, finding);
    count_new_finding(totals, entry->kernel_name, finding);
}

bool totals_read(const Journal *journal, ProgramTotals *totals, Error *error) {
    *totals = (ProgramTotals){.launches = json_array(),
                              .findings = json_array(),
                              .findings_by_key = json_object(),
                              .rows_by_name = json_object()};
    FILE *entries = fopen(journal->entries_path, "rbe");
    if (!entries)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", journal->entries_path);
    static void (*const add[])(ProgramTotals *,
                               const JournalEntry *) = {[JOURNAL_LAUNCH] = add_launch,
                                                        [JOURNAL_FINDING] = add_finding,
                                                        [JOURNAL_LIBRARY_CALL] = add_library_call};
    Text room = {0};
    for (JournalEntry entry; journal_read(entries, &entry, &room);)
        add[entry.header.kind](totals, &entry);
    text_release(&room);
    fclose(entries);
    return !journal->counts->has_lost_entry ||
           error_set(error, "the program could not record all its launches in %s; is that disk full?",
                     journal->folder);
}

void totals_release(ProgramTotals *totals) {
    json_decref(totals->launches);
    json_decref(totals->findings);
    json_decref(totals->findings_by_key);
    json_decref(totals->rows_by_name);
    arena_release(&totals->arena);
    *totals = (ProgramTotals){0};
}
