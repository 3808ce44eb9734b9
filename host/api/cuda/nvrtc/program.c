// NVRTC's entry points.
#include "host/api/cuda/nvrtc/program.h"

#include <cuda.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/api/monitor/monitor.h"
#include "host/device/numeric.h"

static const int architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

const char *nvrtcGetErrorString(nvrtcResult result) {
#define NAME(name) "NVRTC_ERROR_" #name,
    static const char *const names[] = {"NVRTC_SUCCESS", __SIMT_RTC_ERRORS(NAME)};
    return result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = CUDA_VERSION / 1000;
    *minor = CUDA_VERSION % 1000 / 10;
    return NVRTC_SUCCESS;
}

static nvrtcResult give(void *room, const void *bytes, size_t size_bytes) {
    if (!room)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(room, bytes, size_bytes);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    return give(count, &(int){COUNT_OF(architectures)}, sizeof *count);
}

nvrtcResult nvrtcGetSupportedArchs(int *versions) {
    return give(versions, architectures, sizeof architectures);
}

// The arguments of a call that allocates, and so may unwind.
typedef struct {
    RtcProgram *program;
    const char *text, *name;
    int count;
    const char *const *texts, *const *names;
    nvrtcResult result;
} Call;

static nvrtcResult make_call(UnwindWork *work, Call *call) {
    return numeric_catch(work, call, NULL) ? call->result : NVRTC_ERROR_OUT_OF_MEMORY;
}

static void create(void *context) {
    Call *call = context;
    RtcProgram *program = call->program = alloc_zeroed(1, sizeof *program);
    Arena *arena = &program->arena;
    program->source = arena_string(arena, call->text);
    program->name = arena_string(arena, call->name && *call->name ? call->name : "default_program");
    for (int i = 0; i < call->count && !call->result; i++) {
        if (call->texts[i] && call->names[i])
            LIST_PUSH(
                arena, program->headers,
                (SourceHeader){arena_string(arena, call->names[i]), arena_string(arena, call->texts[i])});
        else
            call->result = NVRTC_ERROR_INVALID_INPUT;
    }
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *header_texts, const char *const *header_names) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || header_count < 0 || (header_count && (!header_texts || !header_names)))
        return NVRTC_ERROR_INVALID_INPUT;
    Call call = {NULL, source, name, header_count, header_texts, .names = header_names};
    nvrtcResult result = make_call(create, &call);
    if (result)
        nvrtcDestroyProgram(&call.program);
    *program = call.program;
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    text_release(&(*program)->log);
    text_release(&(*program)->image);
    arena_release(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

static void add_name(void *context) {
    Call *call = context;
    Arena *arena = &call->program->arena;
    RtcName name = {.expression = arena_string(arena, call->text)};
    LIST_PUSH(arena, call->program->names, name);
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
    return !program               ? NVRTC_ERROR_INVALID_PROGRAM
           : !expression          ? NVRTC_ERROR_INVALID_INPUT
           : program->is_compiled ? NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION
                                  : make_call(add_name, &(Call){program, .text = expression});
}

static void compile(void *context) {
    Call *call = context;
    RtcProgram *program = call->program;
    RtcOptions options = {0};
    Error error;
    text_release(&program->log);
    text_release(&program->image);
    if (!rtc_read_options(&program->arena, call->texts, call->count, &options, &error))
        call->result = NVRTC_ERROR_INVALID_OPTION;
    else if (!rtc_compile(program, &options, &error))
        call->result = error.code == ERROR_INVALID         ? NVRTC_ERROR_INVALID_OPTION
                       : error.code == ERROR_OUT_OF_MEMORY ? NVRTC_ERROR_OUT_OF_MEMORY
                                                           : NVRTC_ERROR_COMPILATION;
    program->is_compiled = !call->result;
    if (call->result)
        text_format(&program->log, "%s\n", error.message);
    // A program shows its log for a fault in its source. It may not for one of the machine, as a missing
    // clang is.
    if (call->result && error.code == ERROR_SYSTEM)
        monitor_say("%s: %s", program->is_hip ? "hiprtcCompileProgram" : "nvrtcCompileProgram",
                    error.message);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options) {
    return !program ? NVRTC_ERROR_INVALID_PROGRAM
           : option_count < 0 || (option_count && !options)
               ? NVRTC_ERROR_INVALID_INPUT
               : make_call(compile, &(Call){program, .count = option_count, .texts = options});
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol) {
    if (!program || !expression || !symbol)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    if (!program->is_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    LIST_EACH (name, program->names) {
        if (strcmp(name->expression, expression) == 0)
            return give(symbol, &name->symbol, sizeof *symbol);
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

// A size counts the terminator.
#define TEXT_CALLS(name, member)                                                                     \
    nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size_bytes) {                     \
        return program ? give(size_bytes, &(size_t){program->member.length + 1}, sizeof *size_bytes) \
                       : NVRTC_ERROR_INVALID_PROGRAM;                                                \
    }                                                                                                \
    nvrtcResult nvrtcGet##name(nvrtcProgram program, char *member) {                                 \
        return program ? give(member, text_string(&program->member), program->member.length + 1)     \
                       : NVRTC_ERROR_INVALID_PROGRAM;                                                \
    }

static nvrtcResult refuse(const char *call_name, nvrtcProgram program, void *room) {
    (void)program, (void)room;
    monitor_say("%s: simt does not have this call; use nvrtcGetPTX or nvrtcGetCUBIN", call_name);
    return NVRTC_ERROR_INTERNAL_ERROR;
}

#define LACKING_CALLS(name)                                                      \
    nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size_bytes) { \
        return refuse(__func__, program, size_bytes);                            \
    }                                                                            \
    nvrtcResult nvrtcGet##name(nvrtcProgram program, char *image) {              \
        return refuse(__func__, program, image);                                 \
    }

// clang-format off
TEXT_CALLS(ProgramLog, log)
TEXT_CALLS(PTX, image)
TEXT_CALLS(CUBIN, image)
LACKING_CALLS(LTOIR)
LACKING_CALLS(NVVM)
LACKING_CALLS(OptiXIR)
