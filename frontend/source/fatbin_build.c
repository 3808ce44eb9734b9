#include "frontend/source/fatbin_build.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/pool.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "base/unwind.h"
#include "frontend/source/cuda_options.h"
#include "frontend/source/llvm_ir/host_variables.h"

enum { AS_WRITTEN, OPTIMIZED, BUILD_COUNT };

typedef struct {
    const FatbinRequest *request; // for a compilation
    Text *objects[BUILD_COUNT];   // for a link
    uint32_t object_count;
    SourceOutput outputs[BUILD_COUNT];
    bool is_made[BUILD_COUNT];
    Error errors[BUILD_COUNT];
    Fatbin fatbin;
    Pool *pool;
    Arena arena;
    Cleanup cleanup;
} Work;

static void release(void *context) {
    Work *work = context;
    pool_destroy(work->pool);
    for (unsigned build = 0; build < BUILD_COUNT; build++)
        source_output_release(&work->outputs[build]);
    arena_release(&work->arena);
}

static void begin(Work *work) {
    *work = (Work){.pool = pool_create(BUILD_COUNT)};
    cleanup_push(&work->cleanup, release, work);
}

static void compile_job(void *context, uint64_t build, unsigned worker) {
    (void)worker;
    Work *work = context;
    FatbinRequest request = *work->request;
    request.source.optimize = build == OPTIMIZED;
    work->is_made[build] = source_compile_for_fatbin(&request, &work->outputs[build], &work->errors[build]);
    const Text *left_out = &work->outputs[build].left_out;
    if (work->is_made[build] && left_out->length)
        work->is_made[build] = error_set_as(&work->errors[build], ERROR_COMPILE, "%s",
                                            left_out->bytes + strlen(left_out->bytes) + 1);
}

static void link_job(void *context, uint64_t build, unsigned worker) {
    (void)worker;
    Work *work = context;
    work->is_made[build] =
        source_link_for_fatbin(work->objects[build], work->object_count, build == OPTIMIZED,
                               &work->outputs[build], &work->errors[build]);
}

static FatbinCode code_of(const SourceOutput *output) {
    return (FatbinCode){output->code.bytes, output->code.length};
}

static bool make_both(Work *work, PoolJob *job, SourceOutput *output, Error *error) {
    pool_for_each(work->pool, BUILD_COUNT, 1, job, work);
    text_format(&output->log, "%s", text_string(&work->outputs[AS_WRITTEN].log));
    work->fatbin.as_written = code_of(&work->outputs[AS_WRITTEN]);
    work->fatbin.optimized = code_of(&work->outputs[OPTIMIZED]);
    for (unsigned build = 0; build < BUILD_COUNT; build++) {
        if (!work->is_made[build])
            return error_set_as(error, work->errors[build].code, "%s", work->errors[build].message);
    }
    return true;
}

// Sources

static bool has_source(const Fatbin *fatbin, const char *path) {
    LIST_EACH (source, fatbin->sources) {
        if (strcmp(source->name, path) == 0)
            return true;
    }
    return false;
}

// A file that cannot be read was one of simt's own headers. The system's are left out too: they are large,
// and will be found where they are.
static void add_file(Work *work, const char *path) {
    if (has_source(&work->fatbin, path) || starts_with(path, "/usr/include/") ||
        starts_with(path, "/usr/lib/") || strstr(path, "/../lib/gcc/"))
        return;
    Text text = {0};
    if (text_file_read(path, SOURCE_MAX_BYTES, &text, &(Error){0}))
        LIST_PUSH(
            &work->arena, work->fatbin.sources,
            (SourceHeader){arena_string(&work->arena, path), arena_string(&work->arena, text_string(&text))});
    text_release(&text);
}

// The files that instructions come from. The module is one that llvm-spirv has just written.
static void add_files_of_spirv(Work *work) {
    enum { HEADER_WORDS = 5, BOUND_WORD = 3 };
    const uint32_t *words = (const uint32_t *)work->fatbin.as_written.bytes;
    size_t count = work->fatbin.as_written.size_bytes / sizeof *words;
    const char **strings = ARENA_NEW(&work->arena, const char *, words[BOUND_WORD]);
    for (size_t at = HEADER_WORDS; at < count; at += MAX(words[at] >> SpvWordCountShift, 1)) {
        SpvOp op = words[at] & SpvOpCodeMask;
        if (op == SpvOpString) {
            strings[words[at + 1]] = (const char *)&words[at + 2];
        } else if (op == SpvOpLine && strings[words[at + 1]]) {
            add_file(work, strings[words[at + 1]]);
            strings[words[at + 1]] = NULL;
        }
    }
}

// LLVM escapes a byte in a string as a backslash and two hexadecimal digits.
static void add_files_of_llvm(Work *work) {
    static const char key[] = " = !DIFile(filename: \"";
    for (const char *at = work->fatbin.as_written.bytes; (at = strstr(at, key));) {
        at += strlen(key);
        char *path = arena_alloc(&work->arena, strcspn(at, "\"") + 1, 1);
        for (char *next = path; *at && *at != '"'; at++) {
            bool is_escape = at[0] == '\\' && at[1] != '\\';
            *next++ = is_escape ? (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
            at += is_escape ? 2 : *at == '\\';
        }
        add_file(work, path);
    }
}

static void add_sources(Work *work) {
    const SourceRequest *source = &work->request->source;
    if (source->text)
        LIST_PUSH(&work->arena, work->fatbin.sources,
                  (SourceHeader){source->path, arena_format(&work->arena, "%.*s", (int)source->text_bytes,
                                                            (const char *)source->text)});
    add_file(work, source->path);
    for (uint32_t i = 0; i < source->header_count; i++)
        LIST_PUSH(&work->arena, work->fatbin.sources, source->headers[i]);
    (work->request->unit ? add_files_of_llvm : add_files_of_spirv)(work);
}

// The compilation will say what is wrong with a file that cannot be read.
static unsigned architecture_of(Work *work, const SourceRequest *source) {
    Text text = {0};
    if (source->text)
        text_append(&text, source->text, source->text_bytes);
    else
        (void)text_file_read(source->path, SOURCE_MAX_BYTES, &text, &(Error){0});
    unsigned architecture = cuda_architecture_of(&work->arena, text_string(&text), source->options);
    text_release(&text);
    return architecture;
}

bool fatbin_compile(const FatbinRequest *request, SourceOutput *output, Error *error) {
    Work work;
    begin(&work);
    work.request = request;
    work.fatbin = (Fatbin){.kind = request->unit ? FATBIN_RELOCATABLE : FATBIN_EXECUTABLE,
                           .name = request->source.path,
                           .options = request->source.options,
                           .max_registers = request->max_registers,
                           .architecture = architecture_of(&work, &request->source)};
    if (request->unit)
        LIST_PUSH(&work.arena, work.fatbin.units, request->unit);
    bool is_made = make_both(&work, compile_job, output, error);
    if (is_made) {
        add_sources(&work);
        fatbin_write(&work.fatbin, &output->code);
    }
    cleanup_run(&work.cleanup);
    return is_made;
}

// Linking

static Text object_of(Work *work, FatbinCode code, const char *unit) {
    Text text = {0};
    char *module = memcpy(arena_alloc(&work->arena, code.size_bytes + 1, 1), code.bytes, code.size_bytes);
    llvm_expose_unit_variables(module, unit, &text);
    Text object = {.bytes = arena_string(&work->arena, text_string(&text)), .length = text.length};
    text_release(&text);
    return object;
}

// A module has one cap on registers, so it takes the loosest of its units'.
static void add_unit(Work *work, const Fatbin *unit) {
    Fatbin *linked = &work->fatbin;
    work->objects[AS_WRITTEN][work->object_count] = object_of(work, unit->as_written, unit->units.items[0]);
    work->objects[OPTIMIZED][work->object_count++] = object_of(work, unit->optimized, unit->units.items[0]);
    LIST_PUSH(&work->arena, linked->units, unit->units.items[0]);
    LIST_EACH (source, unit->sources) {
        if (!has_source(linked, source->name))
            LIST_PUSH(&work->arena, linked->sources, *source);
    }
    linked->options = arena_format(&work->arena, "%s %s", linked->options, unit->options);
    linked->max_registers =
        linked->max_registers && unit->max_registers ? MAX(linked->max_registers, unit->max_registers) : 0;
}

bool fatbin_link(const Fatbin *units, uint32_t unit_count, SourceOutput *output, Error *error) {
    Work work;
    begin(&work);
    work.fatbin = (Fatbin){.name = units[0].name,
                           .options = "",
                           .max_registers = units[0].max_registers,
                           .architecture = units[0].architecture};
    for (unsigned build = 0; build < BUILD_COUNT; build++)
        work.objects[build] = ARENA_NEW(&work.arena, Text, unit_count);
    for (uint32_t i = 0; i < unit_count; i++)
        add_unit(&work, &units[i]);
    bool is_made = make_both(&work, link_job, output, error);
    if (is_made)
        fatbin_write(&work.fatbin, &output->code);
    cleanup_run(&work.cleanup);
    return is_made;
}
