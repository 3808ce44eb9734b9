// simt-lab: hands out the course's labs, and grades them.
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/path.h"
#include "base/version.h"
#include "host/launch/options/option.h"
#include "host/tools/lab/marksheet.h"

typedef enum { STATUS_DONE, STATUS_SHORT_OF_FULL_MARKS, STATUS_NOT_RUN } Status;

typedef struct {
    bool wants_cuda, wants_help, wants_version;
    OptionValue lab, labs, gradescope;
} Options;

typedef struct {
    Options options;
    const char *program;     // as it was typed
    const char *operands[3]; // after the command's name
    Report report;
    Error error;
} Command;

#define FIELD(name) offsetof(Options, name)
static const Option option_rows[] = {
    {"cuda", OPTION_FLAG, FIELD(wants_cuda), NULL, .help = "start in CUDA instead of OpenCL C",
     .heading = "Options"},
    {"lab", OPTION_TEXT, FIELD(lab), "NAME", .help = "check against this lab, whatever the folder says"},
    {"labs", OPTION_TEXT, FIELD(labs), "DIR",
     .help = "a folder of labs, in place of those that come with simt"},
    {"gradescope", OPTION_TEXT, FIELD(gradescope), "FILE",
     .help = "also write a check's marks as Gradescope's results.json"},
    {"help", OPTION_FLAG, FIELD(wants_help), NULL, .help = "print this"},
    {"version", OPTION_FLAG, FIELD(wants_version), NULL, .help = "print the version"},
};

static bool find_lab(Command *command, const char *name, Lab *lab) {
    return name && lab_find(command->options.labs.text, name, &command->report.arena, lab, &command->error);
}

static Status list(Command *command) {
    LabList labs = {0};
    if (!lab_list(command->options.labs.text, &command->report.arena, &labs, &command->error))
        return STATUS_NOT_RUN;
    LIST_EACH (lab, labs)
        report_format(&command->report, "%-18s  %s\n", lab->name, lab->title);
    return STATUS_DONE;
}

// Handouts call the programs by their bare names.
static void suggest_path(Command *command) {
    char *folder = realpath(path_beside(&command->report.arena, command->program, "."), NULL);
    if (!folder)
        return;
    report_format(&command->report, "For the handout's commands, first run: export PATH='");
    for (const char *c = folder; *c; c++)
        report_format(&command->report, "%s%c", *c == '\'' ? "'\\'" : "", *c);
    report_format(&command->report, "':\"$PATH\"\n");
    free(folder);
}

static Status start(Command *command) {
    const char *folder = command->operands[1], *ending = command->options.wants_cuda ? ".cu" : ".cl";
    Lab lab;
    if (!find_lab(command, command->operands[0], &lab) ||
        !lab_start(&lab, ending, folder, &command->report.arena, &command->error))
        return STATUS_NOT_RUN;
    report_format(&command->report,
                  "%s: %s\nRead %s/README.md, edit %s/kernel%s, and grade it with simt-lab check.\n",
                  lab.name, lab.title, folder, folder, ending);
    if (strchr(command->program, '/'))
        suggest_path(command);
    return STATUS_DONE;
}

static bool write_text(const char *path, Text *text, Error *error) {
    bool is_written = file_write(path, text_string(text), text->length, error);
    text_release(text);
    return is_written;
}

static Status check(Command *command) {
    const char *path = command->operands[0] ? command->operands[0] : ".", *name = command->options.lab.text,
               *results_path = command->options.gradescope.text;
    Lab lab;
    Grade grade;
    command->report.has_color &= !results_path;
    if (!find_lab(command, name ? name : lab_started_in(path, &command->report.arena, &command->error),
                  &lab) ||
        !grade_submission(&lab, path, &command->report, &grade, &command->error))
        return STATUS_NOT_RUN;
    marksheet_report(&command->report, &lab, &grade);
    if (results_path) {
        Text json = {0};
        marksheet_gradescope(&json, &lab, &grade);
        if (!write_text(results_path, &json, &command->error))
            return STATUS_NOT_RUN;
    }
    return grade_total(&grade) == LAB_FULL_MARKS ? STATUS_DONE : STATUS_SHORT_OF_FULL_MARKS;
}

static Status grade_class(Command *command) {
    const char *folder = command->operands[1];
    Lab lab;
    NameList students = {0};
    if (!find_lab(command, command->operands[0], &lab) ||
        !folder_names(folder, &command->report.arena, &students, &command->error))
        return STATUS_NOT_RUN;
    Text csv = {0};
    marksheet_csv_heading(&csv);
    LIST_EACH (student, students) {
        Report report = {0};
        Grade grade;
        bool is_graded = grade_submission(&lab, arena_format(&report.arena, "%s/%s", folder, *student),
                                          &report, &grade, &command->error);
        if (is_graded)
            marksheet_csv_row(&csv, *student, &grade);
        report_release(&report);
        if (!is_graded) {
            text_release(&csv);
            return STATUS_NOT_RUN;
        }
    }
    if (!write_text(command->operands[2], &csv, &command->error))
        return STATUS_NOT_RUN;
    report_format(&command->report, "Graded %s.\n",
                  report_plural(&command->report, students.count, "submission"));
    return STATUS_DONE;
}

static const struct {
    const char *name, *operands, *help;
    uint32_t least_operands, most_operands;
    Status (*run)(Command *command);
} commands[] = {
    {"list", "", "name the labs", 0, 0, list},
    {"start", " NAME DIR", "copy a lab's handout and starter into DIR", 2, 2, start},
    {"check", " [DIR]", "grade the kernel in DIR, or in this folder", 0, 1, check},
    {"grade", " NAME DIR FILE.csv", "grade every folder or kernel in DIR, into one table", 3, 3, grade_class},
};

static Status help(Command *command, const OptionTable *table) {
    Report *report = &command->report;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        report_format(report, "%-6s simt-lab %s%s\n", i ? "" : "usage:", commands[i].name,
                      commands[i].operands);
    report_format(report,
                  "\nHands out the labs of a course in GPU programming, and grades them.\n\nCommands\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        report_format(report, "  %-24s%s\n", commands[i].name, commands[i].help);
    option_format_help(&report->text, table, 1);
    report_format(report,
                  "\nExit status: 0 done, or full marks; 1 short of full marks; 2 it could not be run.\n");
    return STATUS_DONE;
}

static Status run(Command *command, char *const *words) {
    OptionTable table = {option_rows, COUNT_OF(option_rows), &command->options};
    OptionRest rest = {0};
    if (!option_parse(&table, 1, words, &command->report.arena, &rest, &command->error))
        return STATUS_NOT_RUN;
    if (command->options.wants_help)
        return help(command, &table);
    if (command->options.wants_version) {
        report_format(&command->report, "simt-lab " SIMT_VERSION "\n");
        return STATUS_DONE;
    }
    error_set(&command->error, "expected list, start, check or grade; --help explains them");
    for (size_t i = 0; rest.operands.count && i < COUNT_OF(commands); i++) {
        if (strcmp(rest.operands.items[0].text, commands[i].name) != 0)
            continue;
        uint32_t count = rest.operands.count - 1;
        if (count < commands[i].least_operands || count > commands[i].most_operands || rest.program) {
            error_set(&command->error, "usage: simt-lab %s%s", commands[i].name, commands[i].operands);
            break;
        }
        for (uint32_t k = 0; k < count; k++)
            command->operands[k] = rest.operands.items[1 + k].text;
        return commands[i].run(command);
    }
    return STATUS_NOT_RUN;
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "");
    Command command = {.program = argc ? argv[0] : "", .report = report_for(stdout)};
    Status status = run(&command, argv + (argc > 0));
    if (fputs(text_string(&command.report.text), stdout) == EOF || fflush(stdout) == EOF) {
        error_set_as(&command.error, ERROR_SYSTEM, "cannot write to standard output: %m");
        status = STATUS_NOT_RUN;
    }
    if (status == STATUS_NOT_RUN)
        (void)fprintf(stderr, "simt-lab: %s\n", command.error.message);
    report_release(&command.report);
    return (int)status;
}
