// What is wrong with a plan or its run: warnings, findings and failed expectations.
#pragma once

#include "host/launch/plan/plan.h"
#include "host/report/report.h"

// Every finding and every failed expectation.
void report_faults(Report *report, const Plan *plan);
void report_failed_expectations(Report *report, const PlanStep *step);
// One line: what was checked, and what was found.
void report_verdict(Report *report, const Plan *plan);
// The compilers' warnings and the plan's own.
void report_warnings(Report *report, const Plan *plan);
// Lets the report quote the texts that the plan's fat binaries carry.
void report_add_plan_sources(Report *report, const Plan *plan);
