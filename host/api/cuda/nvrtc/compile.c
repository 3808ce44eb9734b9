// Compiles a program into a fat binary, as simt-cc does a file.
#include <ctype.h>
#include <inttypes.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/unwind.h"
#include "host/api/cuda/nvrtc/program.h"

#define PRELUDE "__simt_rtc.h"

typedef struct {
    RtcProgram *program;
    Text source, prelude;
    SourceOutput compiled, linked;
} Job;

static void release(void *context) {
    Job *job = context;
    text_release(&job->source);
    text_release(&job->prelude);
    source_output_release(&job->compiled);
    source_output_release(&job->linked);
}

// As in "typedef long long int64_t;" or "using int64_t = long long;".
static bool defines_type(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *line = at, *next = at + strlen(name) + strspn(at + strlen(name), " ");
        while (line > text && !strchr("\n;", line[-1]))
            line--;
        const char *keyword = *next == ';' ? "typedef " : *next == '=' ? "using " : NULL;
        if (keyword && at > text && isspace((unsigned char)at[-1]) &&
            memmem(line, (size_t)(at - line), keyword, strlen(keyword)))
            return true;
    }
    return false;
}

// NVRTC has no C library, so programs define these types themselves, and not always as our C library does.
static void write_prelude(Job *job, const RtcOptions *options) {
    static const char *const types[] = {"int8_t", "int64_t", "uint64_t", "intptr_t", "uintptr_t"};
    const RtcProgram *program = job->program;
    text_format(&job->prelude, program->is_hip ? "#define __HIPCC_RTC__ 1\n" : "#define __CUDACC_RTC__ 1\n");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bool is_defined = defines_type(program->source, types[i]);
        LIST_EACH (header, program->headers)
            is_defined |= defines_type(header->text, types[i]);
        if (is_defined)
            text_format(&job->prelude, "#include <stdint.h>\n#define %s __simt_own_%s\n", types[i], types[i]);
    }
    if (options->defaults_to_device)
        text_format(&job->prelude, "#pragma clang force_cuda_host_device begin\n");
}

static FatbinRequest make_request(Job *job, const RtcOptions *options) {
    RtcProgram *program = job->program;
    Arena *arena = &program->arena;
    write_prelude(job, options);
    text_format(&job->source, "%s", program->source);
    if (options->defaults_to_device)
        text_format(&job->source, "\n#pragma clang force_cuda_host_device end\n");
    rtc_write_name_queries(program, &job->source);
    SourceHeader *headers = ARENA_NEW(arena, SourceHeader, program->headers.count + 1);
    for (uint32_t i = 0; i < program->headers.count; i++)
        headers[i] = program->headers.items[i];
    headers[program->headers.count] = (SourceHeader){PRELUDE, text_string(&job->prelude)};
    uint64_t hash =
        XXH64(text_string(&job->source), job->source.length, XXH64(options->text, strlen(options->text), 0));
    return (FatbinRequest){.source = {.path = program->name,
                                      .text = text_string(&job->source),
                                      .text_bytes = job->source.length,
                                      .options = arena_format(arena, "-include " PRELUDE "%s", options->text),
                                      .headers = headers,
                                      .header_count = program->headers.count + 1},
                           .is_hip = program->is_hip,
                           .unit = options->is_relocatable ? arena_format(arena, "%016" PRIx64, hash) : NULL,
                           .max_registers = options->max_registers};
}

// Relocatable code is not a module yet, so its names come from a link of it alone.
static bool lower_names(Job *job, bool is_relocatable, Error *error) {
    RtcProgram *program = job->program;
    const Text *image = &job->compiled.code;
    Fatbin unit;
    if (!is_relocatable)
        return rtc_lower_names(program, image, error);
    return fatbin_read(&program->arena, image->bytes, image->length, &unit, error) &&
           fatbin_link(&unit, 1, &job->linked, error) && rtc_lower_names(program, &job->linked.code, error);
}

static bool compile(RtcProgram *program, const RtcOptions *options, Error *error) {
    Job job = {.program = program};
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &job);
    FatbinRequest request = make_request(&job, options);
    bool is_made = fatbin_compile(&request, &job.compiled, error) &&
                   (!program->names.count || lower_names(&job, options->is_relocatable, error));
    if (is_made) {
        text_format(&program->log, "%s", text_string(&job.compiled.log));
        fatbin_write_text(&job.compiled.code, &program->image);
    }
    cleanup_run(&cleanup);
    return is_made;
}

// Where functions default to the device, clang refuses the explicit instantiation of a kernel. Such a source
// still compiles if its functions say where they run.
bool rtc_compile(RtcProgram *program, const RtcOptions *options, Error *error) {
    RtcOptions strict = *options;
    strict.defaults_to_device = false;
    return compile(program, options, error) ||
           (options->defaults_to_device && strstr(error->message, "attributes are not compatible") &&
            compile(program, &strict, error));
}
