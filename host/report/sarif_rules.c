#include "host/report/sarif_rules.h"

#include "base/bits.h"
#include "sim/findings.h"

typedef struct {
    const char *title, *description, *help;
} RuleText;

// clang-format off
static const RuleText finding_rules[FINDING_KIND_COUNT] = {
    [FINDING_OUT_OF_BOUNDS] = {"Access out of bounds",
        "A kernel reads or writes outside a buffer or variable, or through a null pointer.",
        "Check the index against the length. A grid that was rounded up needs a guard for its extra work-items."},
    [FINDING_MISALIGNED] = {"Misaligned access",
        "An address is no multiple of the alignment of the type that is read or written.",
        "Align the data, or access it through a narrower type."},
    [FINDING_READ_ONLY] = {"Write to read-only memory",
        "A kernel writes to constant memory, to a read-only buffer, or through a const parameter.",
        "Write elsewhere, or make the memory writable."},
    [FINDING_RACE] = {"Data race",
        "Two accesses touch one byte, at least one of them writes it, and nothing orders them.",
        "Put a barrier or an event between the accesses, make both atomic, or give each work-item its own element."},
    [FINDING_BARRIER_DIVERGENCE] = {"Divergent barrier",
        "Some work-items of a group miss a barrier, wait at another, or reach it in another pass of a loop.",
        "Move the barrier out of any branch or loop whose condition differs between work-items."},
    [FINDING_UNINITIALIZED] = {"Use of an uninitialised value",
        "A value that nothing has set reaches global memory, a branch, an address or printf.",
        "Set the variable or the memory on every path before it is read."},
    [FINDING_INACTIVE_LANE] = {"Use of an inactive lane",
        "A value comes from a lane that takes no part in a warp's operation, or a mask names the wrong lanes.",
        "Let every lane that is read take part, and name exactly those lanes in the mask."},
    [FINDING_DIVIDE_BY_ZERO] = {"Division by zero",
        "An integer is divided by zero, which gives no defined quotient or remainder.",
        "Test the divisor before dividing."},
    [FINDING_HANG] = {"Hang",
        "A launch is deadlocked, or a work-group does not end within its budget of instructions.",
        "Check that the loop can end, and that it waits for no work-group that may not be resident. --budget allows longer."},
    [FINDING_ASSERTION] = {"Failed assertion",
        "An assertion in a kernel does not hold.",
        "Look at the condition, and at the values of the work-item that is named."},
    [FINDING_WRITE_ONLY] = {"Read of write-only memory",
        "A kernel reads a buffer that was created with CL_MEM_WRITE_ONLY.",
        "Create the buffer with CL_MEM_READ_WRITE."},
    [FINDING_USE_AFTER_FREE] = {"Use after free",
        "A kernel reads or writes a buffer that the host has freed, or a block that a kernel has.",
        "Free memory only after its last use, even through a stored pointer."},
    [FINDING_INVALID_TEXTURE] = {"Invalid texture",
        "A kernel uses a handle that is no texture or surface object, or reads one in a way that its shape does not allow.",
        "Pass the handle of a live object, and read it with the function for its shape."},
    [FINDING_INVALID_FREE] = {"Invalid free",
        "A kernel frees a block twice, or a pointer that did not come from malloc or new.",
        "Let one work-item free each block, once, by the pointer that it was given."},
    [FINDING_UNDEFINED] = {"Undefined result",
        "A result that the language leaves undefined is used, or a variable is used after its function has returned.",
        "Keep the operands within the operation's domain, and compute large indices in 64 bits."},
    [FINDING_NAN] = {"NaN in a buffer",
        "Arithmetic makes a NaN from operands that are numbers, and it reaches a buffer.",
        "Treat those operands as a case of their own."},
    [FINDING_ALIAS] = {"Aliased parameters",
        "A launch writes memory that it also reaches through a restrict parameter, or reads as an image or a texture.",
        "Pass different buffers or images, or drop restrict."},
    [FINDING_STACK_OVERFLOW] = {"Stack overflow",
        "The recursive calls of a work-item take more than its stack holds.",
        "Check that the recursion ends, and then raise the limit or use a loop."},
    [FINDING_API] = {"Misuse of the API",
        "The host misuses device memory, or never reads the error of a launch that failed.",
        "The message names the call and the allocation. Check cudaGetLastError after each launch."},
    [FINDING_LEAK] = {"Leak",
        "A program ends without freeing memory that it allocated through CUDA.",
        "Free each allocation after its last use."},
    [FINDING_RESOURCES] = {"Too many registers",
        "A work-group needs far more registers than a compute unit has, so a GPU would refuse the launch.",
        "Use smaller work-groups, or tell the compiler their size."},
};

static const struct {
    const char *id;
    RuleText text;
} other_rules[] = {
    {SARIF_FAILED_EXPECTATION, {"Failed expectation",
        "A buffer does not hold the expected values, or the findings are not the expected ones.",
        "Correct the kernel or the expectation. Floats usually need a tolerance."}},
    {SARIF_FAILED_BOUND, {"Counter past its bound",
        "A performance counter, or a ratio of two, is outside the bound that was set for it.",
        "Run the launch with --annotate to see which lines the cost comes from."}},
    {SARIF_SWEEP_DIFFERS, {"Results differ within a sweep",
        "A row of a sweep leaves other values in a buffer than the first row does.",
        "Look for a race, or for code that counts on a warp's width or a work-group's size. Floats may need a tolerance."}},
    {SARIF_DEVICE_DIFFERS, {"Results differ from a real device's",
        "A real device, or a recording of one, leaves other values in a buffer than the simulator does.",
        "Look for a race or for undefined behaviour. Floats may need a wider --compare-tolerance."}},
    {SARIF_NOT_RUN, {"Launch not run",
        "A row of a sweep, or the device's side of a comparison, could not be run.",
        "The message names the cause."}},
};
// clang-format on

static json_t *rule(const char *id, RuleText text) {
    return json_pack("{ss s{ss} s{ss} s{ss} s{ss}}", "id", id, "shortDescription", "text", text.title,
                     "fullDescription", "text", text.description, "help", "text", text.help,
                     "defaultConfiguration", "level", "error");
}

json_t *sarif_rules(void) {
    json_t *rules = json_array();
    for (unsigned kind = 0; kind < FINDING_KIND_COUNT; kind++)
        json_array_append_new(rules, rule(finding_kind_names[kind], finding_rules[kind]));
    for (size_t i = 0; i < COUNT_OF(other_rules); i++)
        json_array_append_new(rules, rule(other_rules[i].id, other_rules[i].text));
    return rules;
}
