// A fat binary: the device code of a CUDA or HIP program, in both builds, with the sources that findings
// quote. simt-cc embeds one in each object file, and writes one for -fatbin, -cubin and -ptx.
// docs/simt-cc.md describes the bytes.
#pragma once

#include "base/string_list.h"
#include "frontend/source/source.h"

#define FATBIN_ENDING ".fatbin"
// Each variable that the host can name has a kernel, called this and the variable's symbol, which refers to
// it. Compiling that kernel gives the variable's size and initial value.
#define FATBIN_VARIABLE_KERNEL "__simt_variable_"

enum { FATBIN_VERSION = 1, FATBIN_MAX_BYTES = 1 << 30 };

// With relocatable device code each source file is a unit, and a device link joins units.
typedef enum {
    FATBIN_EXECUTABLE,  // SPIR-V, of the units that it lists, or else of one whole file
    FATBIN_RELOCATABLE, // LLVM's assembly of one unit
    FATBIN_REFERENCE,   // no code: it stands for the executable one that lists its unit
    FATBIN_KIND_COUNT,
} FatbinKind;

typedef struct {
    const char *bytes;
    size_t size_bytes;
} FatbinCode;

typedef struct {
    FatbinKind kind;
    const char *name; // of the source file, for messages
    FatbinCode as_written, optimized;
    LIST(SourceHeader) sources;
    StringList units;
    const char *options;    // that it was compiled with; may be empty
    uint32_t max_registers; // 0 for no cap
    uint32_t architecture;  // that it was compiled for, as in sm_80
} Fatbin;

// Appends it.
void fatbin_write(const Fatbin *fatbin, Text *image);
// Appends an image in a form without NUL bytes, for programs that treat a module as a C string, as PTX is.
void fatbin_write_text(const Text *image, Text *text);

// Whether the bytes begin as either form does.
bool fatbin_is(const void *image, size_t size_bytes);
// The size of an image in either form, for a caller that has only its start; 0 if it is none.
size_t fatbin_size(const void *image);
// Takes either form. The result points into the image and the arena.
bool fatbin_read(Arena *arena, const void *image, size_t size_bytes, Fatbin *fatbin, Error *error);
// Whether the path ends as only a fat binary's does. One may also end in .ptx.
bool fatbin_is_named(const char *path);
// False if the file is no fat binary, or cannot be read.
bool fatbin_read_file(Arena *arena, const char *path, Fatbin *fatbin);
// Finds the next whole image among other bytes, as in an object file or an archive, and moves past it.
bool fatbin_find(FatbinCode *rest, FatbinCode *image);
