// The options that say what simt-run does with a launch, and what it prints and writes.
#pragma once

#include "host/launch/options/option.h"

typedef struct {
    OptionValue save, json, sarif, sarif_category, trace;
    uint64_t trace_unit;
    OptionList sweeps;
    bool is_quiet, wants_details, wants_annotation, wants_disassembly, wants_view;
} ReportOptions;

OptionTable report_option_table(ReportOptions *options);
