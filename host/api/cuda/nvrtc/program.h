// A program of NVRTC or hipRTC. They need no device, so nothing here is within a call of the context.
#pragma once

#include <nvrtc.h>

#include "base/string_list.h"
#include "frontend/source/fatbin_build.h"

typedef struct {
    const char *expression, *symbol; // the symbol is NULL until the program has compiled
} RtcName;

typedef struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier)
    Arena arena;
    const char *name, *source;
    LIST(SourceHeader) headers;
    LIST(RtcName) names;
    bool is_hip, is_compiled;
    Text log, image; // the image is a fat binary as text
} RtcProgram;

typedef struct {
    const char *text; // for SourceRequest
    uint32_t max_registers;
    bool is_relocatable, defaults_to_device;
} RtcOptions;

// options.c
bool rtc_read_options(Arena *arena, const char *const *words, int count, RtcOptions *options, Error *error);

// compile.c. It fills in the log, the image and the names' symbols.
bool rtc_compile(RtcProgram *program, const RtcOptions *options, Error *error);

// names.c

// Appends source that makes the compiler work out each name's expression.
void rtc_write_name_queries(const RtcProgram *program, Text *source);
// Finds the symbols in the fat binary that came of that, which must be an executable one.
bool rtc_lower_names(RtcProgram *program, const Text *image, Error *error);
