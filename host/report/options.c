#include "host/report/options.h"

#include "base/bits.h"

#define FIELD(field) offsetof(ReportOptions, field)

// clang-format off
static const Option table[] = {
    {"quiet", OPTION_FLAG, FIELD(is_quiet), NULL, .help = "print only the kernel's own output, and what is wrong",
     .heading = "The report"},
    {"details", OPTION_FLAG, FIELD(wants_details), NULL, .help = "report on every launch, not only on the longest"},
    {"annotate", OPTION_FLAG, FIELD(wants_annotation), NULL, .help = "add the whole source, with figures for each line"},
    {"disassemble", OPTION_FLAG, FIELD(wants_disassembly), NULL,
     .help = "add the machine's instructions; without a size, print only them"},
    {"sweep", OPTION_LIST, FIELD(sweeps), "KEY=A,B...",
     .help = "run once for each value, and print one table. KEY is a GPU\n"
             "setting, gpu, local (16x16), kernel, seed, max-registers or -DMACRO"},
    {"view", OPTION_FLAG, FIELD(wants_view), NULL, .help = "open the launch in simt-view"},

    {"save", OPTION_TEXT, FIELD(save), "DIR", .help = "write each buffer afterwards to DIR/argI.npy", .heading = "Files"},
    {"json", OPTION_TEXT, FIELD(json), "FILE", .help = "write the report as JSON; - is standard output"},
    {"sarif", OPTION_TEXT, FIELD(sarif), "FILE", .help = "write the findings and what failed as SARIF"},
    {"sarif-category", OPTION_TEXT, FIELD(sarif_category), "NAME", .help = "tells this run's SARIF from others; default from the file"},
    {"trace", OPTION_TEXT, FIELD(trace), "FILE", .help = "write the last launch's timeline for Perfetto"},
    {"trace-unit", OPTION_NUMBER, FIELD(trace_unit), "N", .help = "the compute unit to trace; default 0", 0, UINT16_MAX},
};
// clang-format on

OptionTable report_option_table(ReportOptions *options) {
    return (OptionTable){table, COUNT_OF(table), options};
}
