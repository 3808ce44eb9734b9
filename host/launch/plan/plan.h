// A plan: named buffers, and launches in a row over them. It comes from a source and options, from a launch
// file, or from Oclgrind's .sim file. Plans share nothing, so each may have a thread of its own.
#pragma once

#include "base/string_list.h"
#include "host/device/allocation.h"
#include "host/launch/data/difference.h"
#include "host/launch/options/finding_pattern.h"
#include "host/launch/options/launch_options.h"

#define PLAN_FILE_ENDING ".launch"
enum { PLAN_FILE_FORMAT = 1 };

typedef struct PlanBuffer {
    const char *name;          // as declared, or else that of its first parameter
    const char *numbered_name; // that of its first parameter, as in IsaParam
    Array array;
    uint64_t address;
    MemoryAllocation *allocation;   // it borrows the array's bytes; NULL where the buffer is freed
    const struct PlanBuffer *whole; // whose bytes it shares, or NULL
    const struct PlanStep *first_step;
    bool is_freed;
    bool has_parts;          // see PlanPart
    bool is_pointed_at;      // by a value, a variable or another buffer
    const char *declaration; // the text of its --buffer; NULL where an argument made it
    bool is_dumped, is_hex;  // a .sim file asks for all its values, perhaps in hexadecimal
} PlanBuffer;

// A span of a buffer that kernels know as an allocation of its own. A capture packs many small allocations
// into one buffer, with a table of these.
typedef struct {
    uint64_t address;
    MemorySpan span;
    uint64_t flags;
} PlanPart;

enum { PLAN_PART_FREED = 1, PLAN_PART_READ_ONLY = 2, PLAN_PART_WRITE_ONLY = 4 };

// A buffer or a variable, as something that a pointer can lead to.
typedef struct {
    const char *name; // NULL for nothing
    uint64_t address, size_bytes, element_bytes;
} PlanTarget;

typedef struct PlanSource {
    const char *path, *build_options, *entry; // as in SourceRequest
    const char *key;                          // all that decides what is compiled
    const SourceLanguage *language;
    const char *log; // the compiler's warnings
    LaunchModule *module;
    const SourceHeader *files; // that a fat binary carries; they stand for the files of their names
    uint32_t file_count;
    struct PlanSource *first; // of those built from the same text; it holds the variables of all
    MemoryVariables *variables;
    OptionList assigned; // the --variable options that a step has taken
} PlanSource;

typedef struct {
    const PlanBuffer *buffer;
    Array part; // of the buffer
    Array expected;
    const PlanBuffer *other; // in place of `expected`: another buffer, as it is after the launch
    OptionValue origin;
} PlanExpectedBuffer;

typedef struct {
    size_t counter, divisor; // indices into timing_counters; TIMING_COUNTER_COUNT for no divisor
    const char *relation;    // "<="
    double limit;
    OptionValue origin;
} PlanBound;

// A value that a program-scope variable gets before a launch.
typedef struct {
    const char *subject; // "scene", or "scene.pixels"
    const IsaVariable *variable;
    Array value;
    Array members; // a view of those in `value` that are set, unless all of it is
} PlanAssignment;

typedef struct PlanStep {
    const char *name;             // the section's, or else the kernel's
    const LaunchOptions *options; // all that apply to it
    PlanSource *source;
    const IsaSignature *signature;
    Gpu gpu;
    Launch launch;        // its arguments are addresses in the plan's buffers
    PlanBuffer **buffers; // by parameter; NULL where it is no buffer or image
    LIST(const PlanBuffer *) read_only;
    const IsaProgram *program; // whose variables the assignments name
    LIST(PlanAssignment) assignments;
    FindingPatterns suppressions;
    LIST(PlanExpectedBuffer) expected_buffers;
    Tolerance tolerance;
    LIST(PlanBound) bounds;
    FindingPatterns expected_findings;
    OptionValue findings_origin; // its text is not NULL where expected_findings is the whole list

    // Filled in by plan_run_step.
    bool has_run;
    LaunchOutcome outcome; // without the suppressed findings
    uint32_t suppressed_count;
    LIST(struct PlanVerdict) verdicts;
} PlanStep;

// How one expectation turned out.
typedef struct PlanVerdict {
    bool holds;
    OptionValue origin;
    const char *message;
} PlanVerdict;

// A --buffer option that sets part of a buffer.
typedef struct {
    const OptionValue *option;
    PlanStep *step;
} PlanMemberSetting;

typedef struct {
    Arena arena;
    const char *path; // of the file that the user named
    ArrayStore store;
    LIST(PlanSource *) sources;
    LIST(PlanBuffer *) buffers;
    LIST(PlanStep *) steps;
    LIST(const char *) warnings; // about the launch, not the kernel
    LIST(PlanTarget) variables;  // those that have addresses so far
    Device *device;
    AddressBook addresses;

    // Only for loading.
    struct StepDraft *draft;
    LIST(PlanMemberSetting) member_settings;
    OptionList placements; // the --allocation options that have been taken
    StringList placed_variables;

    bool is_described;      // its modules hold only signatures, so it cannot be run
    double compile_seconds; // while loading
} Plan;

// Compiles every launch's kernel and fills every buffer; nothing runs. `options` holds over what a launch
// file says, and its strings must outlive the plan. NULL on an error.
Plan *plan_load(const char *path, const LaunchOptions *options, Error *error);
// The same with no compiler: `describe` gives each source's module, from launch_module_describe.
typedef LaunchModule *PlanDescriber(void *context, const SourceRequest *request, Error *error);
Plan *plan_load_described(const char *path, const LaunchOptions *options, PlanDescriber *describe,
                          void *context, Error *error);
// Only so far that each step has its GPU, its settings and its source.
Plan *plan_load_sources(const char *path, const LaunchOptions *options, Error *error);
// Likewise, and its kernel and its grid.
Plan *plan_load_sizes(const char *path, const LaunchOptions *options, Error *error);
void plan_destroy(Plan *plan);
// NULL where no buffer has the name.
PlanBuffer *plan_buffer(const Plan *plan, const char *name);

// A global or constant one. NULL where there is none, or no program.
const IsaVariable *plan_find_variable(const IsaProgram *program, const char *name);
// What an address lies in, or at the end of.
PlanTarget plan_target_at(const Plan *plan, uint64_t address);
// Appends "nodes+2" or "null", or else the address in hexadecimal.
void plan_format_pointer(Text *text, const Plan *plan, uint64_t address);
// How far into its buffer a parameter points.
uint64_t plan_argument_offset(const PlanStep *step, uint32_t param_index);
bool plan_step_only_reads(const PlanStep *step, const PlanBuffer *buffer);
// The runs of bytes that an assignment sets, in the variable and in its `value` alike.
uint64_t plan_assignment_span_count(const PlanAssignment *assignment);
MemorySpan plan_assignment_span(const PlanAssignment *assignment, uint64_t index);

// Gives a step's program-scope variables their values. After this, with all earlier steps run, memory is as
// step->launch must find it.
bool plan_begin_step(Plan *plan, PlanStep *step, Error *error);
// Begins the step, runs it, and judges its expectations. `progress` may be NULL.
bool plan_run_step(Plan *plan, PlanStep *step, ExecProgress *progress, Error *error);
// Runs the steps in order, until one hangs or is cancelled.
bool plan_run(Plan *plan, ExecProgress *progress, Error *error);
// Likewise for the steps from `first` to before `end`, if all earlier ones ran to their ends.
bool plan_run_range(Plan *plan, uint32_t first, uint32_t end, ExecProgress *progress, Error *error);

// What a bound's counter, or ratio, came to in a step that was timed.
double plan_bound_value(const PlanStep *step, const PlanBound *bound);
bool plan_bound_holds(const PlanBound *bound, double value);

typedef struct {
    uint32_t errors, warnings, suppressed; // findings
    uint32_t held, failed;                 // expectations
} PlanTotals;

// Over the steps that have run.
PlanTotals plan_totals(const Plan *plan);
bool plan_expectations_hold(const Plan *plan);
bool plan_has_error_finding(const Plan *plan);
// An error finding or a failed expectation.
bool plan_is_at_fault(const Plan *plan);
// Whether the last step ran to its end.
bool plan_is_complete(const Plan *plan);
// Simulated time. Without timing, the longest step is the first.
double plan_time_us(const Plan *plan);
const PlanStep *plan_longest_step(const Plan *plan);
