// Marks a submission by running a lab's grade.launch on it, and on the lab's solution. Only the submitted
// kernel comes from the student, and every figure is simulated, so a mark is the same on any machine.
#pragma once

#include "host/report/report.h"
#include "host/tools/lab/lab.h"

enum { GRADE_MAX_SOURCE_BYTES = 64 << 10, GRADE_BUDGET = 2000000 };

typedef struct {
    unsigned marks[LAB_PART_COUNT];
    const char *remarks[LAB_PART_COUNT]; // the measure's has a line for each bound
    const char *next;                    // what to try; NULL with full marks
    const char *details;                 // the compiler's errors, or the findings
} Grade;

// Grades a kernel, or a student's folder. One that cannot be read, compiled or run gets no marks; false means
// that the lab itself is at fault. The grade's strings are the report's, whose text must be empty.
bool grade_submission(const Lab *lab, const char *path, Report *report, Grade *grade, Error *error);
unsigned grade_total(const Grade *grade);
