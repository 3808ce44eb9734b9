// A grade for a student, for Gradescope, and for a spreadsheet.
#pragma once

#include "host/tools/lab/grade.h"

void marksheet_report(Report *report, const Lab *lab, const Grade *grade);
void marksheet_gradescope(Text *json, const Lab *lab, const Grade *grade);
void marksheet_csv_heading(Text *csv);
void marksheet_csv_row(Text *csv, const char *student, const Grade *grade);
