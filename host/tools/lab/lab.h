// Labs, and the folders that students work in. docs/teaching.md describes a lab's files.
#pragma once

#include "base/error.h"
#include "base/list.h"

enum { LAB_FORMAT = 1, LAB_FULL_MARKS = 100 };

typedef enum { LAB_RESULTS, LAB_FINDINGS, LAB_MEASURE, LAB_PART_COUNT } LabPart;
extern const char *const lab_part_names[LAB_PART_COUNT];

typedef struct {
    const char *name, *folder; // "04-coalescing", and its absolute path
    const char *title;
    const char *advice; // for a submission that misses the measure, or any marks in a lab without one
    unsigned marks[LAB_PART_COUNT];
} Lab;

typedef LIST(Lab) LabList;
typedef LIST(const char *) NameList;

// Every string below comes from the arena.
// The labs under `root`, or with a NULL root those that came with the program, in order of their names.
bool lab_list(const char *root, Arena *arena, LabList *labs, Error *error);
// By its name, with or without the number in front, or by that number.
bool lab_find(const char *root, const char *name, Arena *arena, Lab *lab, Error *error);
const char *lab_file(const Lab *lab, const char *name, Arena *arena);

// Fills a student's folder, overwriting nothing. `ending` is ".cl" or ".cu".
bool lab_start(const Lab *lab, const char *ending, const char *folder, Arena *arena, Error *error);
// The name of the lab that a folder, or a file's folder, was started from.
const char *lab_started_in(const char *path, Arena *arena, Error *error);
// The kernel that a student's folder holds; a path that is no folder stands for itself.
const char *lab_submission(const char *path, Arena *arena, Error *error);

// Sorted, without hidden ones.
bool folder_names(const char *folder, Arena *arena, NameList *names, Error *error);
