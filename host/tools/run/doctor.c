// Says which languages, devices and programs this machine can use, and what to install for the rest.
#include <spirv-tools/libspirv.h>
#include <string.h>

#include "base/os/os.h"
#include "frontend/source/tools.h"
#include "host/report/table.h"
#include "host/tools/run/command.h"
#include "host/tools/run/probe.h"

static void add_row(Table *table, const char *name, const char *detail, const char *remedy) {
    table_begin_row(table);
    table_add(table, TONE_PLAIN, name);
    table_add(table, TONE_FAINT, detail);
    table_add(table, remedy ? TONE_BAD : TONE_GOOD, remedy ? "no" : "yes");
    table_add_remark(table, TONE_PLAIN, arena_string(&table->report->arena, remedy ? remedy : ""));
}

// A compiler's messages may run to many lines, so they follow the table.
static void print_languages(Report *report) {
    Table table = {.report = report, .alignment = "l"};
    Text causes = {0};
    for (SourceLanguageId id = 0; id < SOURCE_LANGUAGE_COUNT; id++) {
        const SourceLanguage *language = source_language(id);
        Error cause;
        if (!source_language_available(language, &cause)) {
            add_row(&table, language->name, language->ending, cause.message);
        } else if (probe_language(language, &cause)) {
            add_row(&table, language->name, language->ending, NULL);
        } else {
            add_row(&table, language->name, language->ending, "a test kernel fails; see below");
            text_format(&causes, "\n%s: %s\n", language->name, cause.message);
        }
    }
    report_paint(report, TONE_STRONG, "Languages, each tried with a small kernel\n");
    table_print(&table);
    report_format(report, "%s", report_keep(report, &causes));
}

static void print_compilers(Report *report) {
    const char *paths[TOOL_COUNT] = {0};
    Error ignored; // the languages have named what is missing
    if (!tools_find_llvm(&report->arena, paths, &ignored))
        memset(paths, 0, sizeof paths);
    (void)tools_find(&report->arena, TOOL_GLSLANG, paths, &ignored);
    (void)tools_find(&report->arena, TOOL_SPIRV_OPT, paths, &ignored);
    Table table = {.report = report, .alignment = "l"};
    for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
        if (!paths[tool])
            continue;
        table_begin_row(&table);
        table_add(&table, TONE_PLAIN, paths[tool]);
        table_add_remark(&table, TONE_PLAIN, probe_version(paths[tool], &report->arena));
    }
    table_begin_row(&table);
    table_add(&table, TONE_PLAIN, "SPIRV-Tools, built in");
    table_add_remark(&table, TONE_PLAIN, spvSoftwareVersionString());
    report_paint(report, TONE_STRONG, "\nCompilers in use\n");
    table_print(&table);
}

static void print_host(Command *command, Report *report) {
    Table table = {.report = report, .alignment = "l"};
    add_row(&table, "simt-view", "--view",
            command_viewer_path(command) ? NULL
                                         : "sudo apt install libsdl2-dev libsdl2-ttf-dev, and build again");
    add_row(&table, "AVX2", "--simd avx2",
            exec_simd_is_available(EXEC_SIMD_AVX2) ? NULL : "only makes runs faster");
    add_row(&table, "AVX-512", "--simd avx512",
            exec_simd_is_available(EXEC_SIMD_AVX512) ? NULL : "only makes runs faster");
    report_paint(report, TONE_STRONG, "\nThis host, with %s\n",
                 report_plural(report, os_core_count(), "core"));
    table_print(&table);
}

// A driver's fault is part of the answer, not an error.
static void print_devices(Command *command, Report *report) {
    Error ignored;
    report_paint(report, TONE_STRONG, "\nReal devices, which only --compare needs\n");
    (void)compare_list_devices(&command->compare, &report->text, &ignored);
    report_format(
        report,
        "Without a GPU: sudo apt install pocl-opencl-icd for OpenCL, mesa-vulkan-drivers for Vulkan.\n");
}

void command_doctor(Command *command, Report *report) {
    print_languages(report);
    print_compilers(report);
    print_host(command, report);
    print_devices(command, report);
}
