// How the processes of one program tell simt-run what they did: counts that they share in memory, and a file
// of entries that they append to. Both lie in a folder that simt-run makes, and last only for the run.
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "sim/timing/timing.h"

// Past these, a launch counts in the sums but is not described by itself.
enum { JOURNAL_DESCRIBED_LAUNCHES = 1000 };

typedef struct {
    _Atomic uint64_t launches, capture_candidates;
    _Atomic uint64_t error_findings, suppressed_findings, failed_calls, failed_launches;
    _Atomic uint64_t build_microseconds;
    atomic_bool has_capture, has_lost_entry, is_cuda;
} JournalCounts;

typedef enum { JOURNAL_LAUNCH, JOURNAL_FINDING, JOURNAL_LIBRARY_CALL } JournalKind;

typedef struct {
    JournalKind kind;
    uint64_t launch; // its number
    uint64_t key;    // of a finding: equal for its repeats, in any process
    uint64_t count;  // of a finding's instances
    bool is_timed;
    ExecGrid grid;
    TimingCounters counters;
    double compile_seconds, simulate_seconds;
    uint32_t name_bytes, json_bytes;
} JournalHeader;

typedef struct {
    JournalHeader header;
    const char *kernel_name; // may be empty
    const char *json;        // the launch or the finding as the report has it; may be empty
} JournalEntry;

typedef struct {
    JournalCounts *counts;
    char *folder, *entries_path; // NULL outside simt-run, where entries go nowhere
} Journal;

// In a new temporary folder, which this process's environment then names.
bool journal_create(Journal *journal, Error *error);
void journal_destroy(Journal *journal);
// The one that the environment names, or else counts that only this process and its forks share.
bool journal_join(Journal *journal, Error *error);

// Entries of different processes do not mix.
void journal_append(const Journal *journal, JournalEntry entry);
// The entry's strings lie in `room`. False at the end, and at an entry that is cut short.
bool journal_read(FILE *entries, JournalEntry *entry, Text *room);
