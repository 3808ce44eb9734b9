// Program-scope variables that outlive a launch on the device.
//
// Each translated launch is a program of its own, and a program's variables are its own too. So the writable
// ones are moved out to shared virtual memory, whose addresses never change, and each program is given those
// addresses in their place. The host can then also set them, and reset them before each timed round.
#pragma once

#include "host/compare/opencl/device.h"
#include "host/compare/spirv.h"

typedef struct {
    const PlanSource *source; // the first of those built from one text, which all share the variable
    const char *symbol;
    const IsaVariable *variable;
    uint8_t *initial; // with the device's addresses for any pointers
    void *address;
} DeviceVariable;

// A zeroed set with its device is empty.
typedef struct {
    const OpenclDevice *device;
    Arena arena;
    LIST(DeviceVariable) list;
} DeviceVariables;

// Whether the launch's kernel uses a variable that a kernel may write, or that the plan sets.
bool variables_are_used(const Plan *plan, const PlanStep *step);
// Moves those out, as far as the device and their initial values allow. `spirv` is the launch's.
bool variables_place(DeviceVariables *variables, const Plan *plan, const PlanStep *step, Spirv spirv,
                     Error *error);
bool variables_has(const DeviceVariables *variables, const PlanStep *step, const IsaVariable *variable);
// One of those that was not moved out, and so lives in the launch's program; NULL if there is none.
const IsaVariable *variables_left_in_program(const DeviceVariables *variables, const Plan *plan,
                                             const PlanStep *step);
// Tells the driver that a kernel reaches them, which it cannot see from the arguments. The same goes for
// those of the `others` that are not NULL.
bool variables_declare(const DeviceVariables *variables, cl_kernel kernel, void *const *others,
                       uint32_t other_count, Error *error);
bool variables_reset(const DeviceVariables *variables, Error *error);
// Gives them the values that the plan sets before this launch.
bool variables_assign(const DeviceVariables *variables, const PlanStep *step, Error *error);
