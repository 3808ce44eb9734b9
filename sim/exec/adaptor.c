#include "sim/exec/adaptor.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "sim/memory/marks.h"

static bool adapt_argument(ExecAdaptor *adaptor, ExecArgument *argument, Error *error) {
    for (const ExecArgument *earlier = adaptor->arguments; earlier < argument; earlier++) {
        if (earlier->address && earlier->bytes == argument->bytes &&
            earlier->size_bytes == argument->size_bytes) {
            argument->address = earlier->address;
            return true;
        }
    }
    ExecHistory *history = argument->history;
    const uint8_t *is_set = history && adaptor->launch.reports_touches ? history->is_set : NULL;
    MemoryRequest request = {.size_bytes = argument->size_bytes,
                             .host_bytes = argument->bytes,
                             .traits = {.is_write_only = history && history->is_write_only,
                                        .starts_unset = is_set,
                                        .belongs_to_program = history,
                                        .owner = history}};
    MemoryAllocation *allocation = memory_allocate(adaptor->launch.memory, &request, error);
    for (uint64_t at = 0, end; allocation && is_set && at < argument->size_bytes; at = end + 1) {
        for (end = at; end < argument->size_bytes && is_set[end];)
            end++;
        memory_mark_set(allocation, (MemorySpan){at, end});
    }
    argument->address = allocation ? allocation->address : 0;
    return allocation;
}

bool exec_adaptor_begin(ExecAdaptor *adaptor, const ExecLaunch *launch, Error *error) {
    const IsaProgram *program = launch->program;
    *adaptor = (ExecAdaptor){.launch = *launch};
    if (launch->memory)
        return true;
    adaptor->launch.arguments = adaptor->arguments =
        alloc_zeroed(program->signature.param_count, sizeof(ExecArgument));
    adaptor->launch.memory = memory_space_create();
    adaptor->launch.variables = memory_variables_create(adaptor->launch.memory);
    for (uint32_t i = 0; launch->variable_memory && i < program->variable_count; i++) {
        MemoryRequest request = {.size_bytes = program->variables[i].size_bytes,
                                 .host_bytes = launch->variable_memory[i],
                                 .traits.name = program->variables[i].name};
        if (request.host_bytes)
            memory_variable_define(adaptor->launch.variables, &request, error);
    }
    bool is_adapted = memory_variables_bind(adaptor->launch.variables, program, NULL, error);
    for (uint32_t i = 0; is_adapted && i < program->signature.param_count; i++) {
        IsaParamKind kind = program->signature.params[i].kind;
        adaptor->arguments[i] = launch->arguments[i];
        if ((kind == ISA_PARAM_BUFFER || kind == ISA_PARAM_IMAGE) && launch->arguments[i].bytes)
            is_adapted = adapt_argument(adaptor, &adaptor->arguments[i], error);
    }
    if (!is_adapted)
        exec_adaptor_end(adaptor, NULL);
    return is_adapted;
}

void exec_adaptor_end(ExecAdaptor *adaptor, ExecResult *result) {
    if (!adaptor->arguments)
        return;
    while (result && result->touches.count) {
        ExecTouch touch = LIST_POP(result->touches);
        ExecHistory *history = touch.param_name ? touch.allocation->traits.owner : NULL;
        if (history) {
            history->read = touch.read;
            history->written = touch.written;
            for (uint64_t at = touch.written.begin; history->is_set && at < touch.written.end; at++)
                history->is_set[at] = !memory_unset_bytes(touch.allocation, at, 1);
        }
        memory_drop(touch.allocation);
    }
    memory_variables_destroy(adaptor->launch.variables);
    memory_space_destroy(adaptor->launch.memory);
    free(adaptor->arguments);
    adaptor->arguments = NULL;
}
