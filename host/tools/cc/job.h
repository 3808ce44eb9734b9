// The compilation of one source, between compile.c and job_options.c.
#pragma once

#include "frontend/source/fatbin_build.h"
#include "host/tools/cc/repairs.h"
#include "host/tools/cc/toolchain.h"

enum { HOST_PASS, DEVICE_PASS, PASS_COUNT };

typedef struct {
    const Toolchain *toolchain;
    const Command *command;
    const Input *source;
    const char *output, *stem; // the stem begins the path of each scratch file
    const char *unit;
    bool poses_as_nvcc, names_references;
    Arena arena;

    StringList host_words;
    Text host_log, placeholder;
    Repairs repairs;
    FatbinRequest request;
    SourceOutput device;
    bool has_passed[PASS_COUNT];
    Error errors[PASS_COUNT];
} Job;

#define ADD(job, ...) WORDS_ADD(&(job)->arena, &(job)->host_words, __VA_ARGS__)
#define FORMAT(job, ...) arena_format(&(job)->arena, __VA_ARGS__)

// For SourceRequest.options.
const char *job_device_options(Job *job);
// Adds to `host_words` those that clang and the host compiler both get.
void job_add_host_options(Job *job);
// Sets what depends on the names in the source's own files.
void job_read_names(Job *job);
