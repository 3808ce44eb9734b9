#include "host/tools/run/program/tally.h"

#include <inttypes.h>
#include <string.h>

static TallyRow *row_for(Tally *tally, const char *name) {
    const json_t *index = json_object_get(tally->rows_by_name, name);
    if (index)
        return &tally->rows.items[json_integer_value(index)];
    json_object_set_new_nocheck(tally->rows_by_name, name, json_integer(tally->rows.count));
    LIST_PUSH(&tally->arena, tally->rows,
              (TallyRow){.name = arena_string(&tally->arena, name), .has_one_grid = true});
    return &LIST_LAST(tally->rows);
}

static bool have_same_sizes(const ExecGrid *a, const ExecGrid *b) {
    return memcmp(a->global, b->global, sizeof a->global) == 0 &&
           memcmp(a->local, b->local, sizeof a->local) == 0;
}

static void add_to_row(TallyRow *row, const JournalHeader *launch) {
    row->has_one_grid &= !row->count || have_same_sizes(&row->grid, &launch->grid);
    if (!row->count++ || launch->counters.time_us > row->longest.time_us) {
        row->grid = launch->grid;
        row->longest = launch->counters;
        row->longest_launch = launch->launch;
    }
    row->is_timed |= launch->is_timed;
    row->time_us += launch->counters.time_us;
}

static void add_launch(Tally *tally, const JournalEntry *entry) {
    const JournalHeader *launch = &entry->header;
    add_to_row(row_for(tally, entry->kernel_name), launch);
    tally->launch_count++;
    tally->timed_count += launch->is_timed;
    tally->compile_seconds += launch->compile_seconds;
    tally->simulate_seconds += launch->simulate_seconds;
#define X(name, ...) tally->sums.name += launch->counters.name;
    TIMING_COUNTERS(X)
#undef X
    if (*entry->json)
        json_array_append_new(tally->launches, json_loads(entry->json, 0, NULL));
}

static void count_new_finding(Tally *tally, const char *kernel_name, const json_t *finding) {
    const char *severity = json_string_value(json_object_get(finding, "severity"));
    bool is_warning = severity && strcmp(severity, "warning") == 0;
    *(is_warning ? &tally->warning_count : &tally->error_count) += 1;
    if (*kernel_name) {
        TallyRow *row = row_for(tally, kernel_name);
        *(is_warning ? &row->warning_count : &row->error_count) += 1;
    }
}

// A finding's first entry describes it, and its repeats only add to the count.
static void add_finding(Tally *tally, const JournalEntry *entry) {
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, entry->header.key);
    json_t *finding = json_object_get(tally->findings_by_key, key);
    if (finding) {
        json_t *count = json_object_get(finding, "count");
        json_integer_set(count, json_integer_value(count) + (json_int_t)entry->header.count);
        return;
    }
    finding = json_loads(entry->json, 0, NULL);
    if (!finding)
        return;
    json_object_set(tally->findings_by_key, key, finding);
    json_array_append_new(tally->findings, finding);
    count_new_finding(tally, entry->kernel_name, finding);
}

bool tally_read(const Journal *journal, Tally *tally, Error *error) {
    *tally = (Tally){.launches = json_array(),
                     .findings = json_array(),
                     .findings_by_key = json_object(),
                     .rows_by_name = json_object()};
    FILE *entries = fopen(journal->entries_path, "rbe");
    if (!entries)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", journal->entries_path);
    Text room = {0};
    for (JournalEntry entry; journal_read(entries, &entry, &room);)
        (entry.header.kind == JOURNAL_LAUNCH ? add_launch : add_finding)(tally, &entry);
    text_release(&room);
    fclose(entries);
    return !journal->counts->has_lost_entry ||
           error_set(error, "the program could not record all its launches in %s; is that disk full?",
                     journal->folder);
}

void tally_release(Tally *tally) {
    json_decref(tally->launches);
    json_decref(tally->findings);
    json_decref(tally->findings_by_key);
    json_decref(tally->rows_by_name);
    arena_release(&tally->arena);
    *tally = (Tally){0};
}
