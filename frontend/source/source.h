// From a file or a text in any of the languages that simt takes to a FrontendModule, by way of stock
// compilers and a cache of their results. Every function may be called from any thread.
#pragma once

#include "base/text.h"
#include "frontend/frontend.h"

enum {
    SOURCE_MAX_BYTES = FRONTEND_MAX_MODULE_BYTES,
    SOURCE_MAX_COMPILE_SECONDS = 120,  // for each program that is run
    SOURCE_MAX_PROGRAM_SECONDS = 1800, // the same for simt-cc, whose files may use Thrust, under `make -j`
};

typedef enum {
    SOURCE_SPIRV,
    SOURCE_SPIRV_ASSEMBLY,
    SOURCE_OPENCL_C,
    SOURCE_OPENCL_CPP,
    SOURCE_CUDA,
    SOURCE_HIP,
    SOURCE_GLSL,
    SOURCE_HLSL,
    SOURCE_PTX,
    SOURCE_LANGUAGE_COUNT,
} SourceLanguageId;

typedef struct {
    SourceLanguageId id;
    const char *name;    // "OpenCL C"
    const char *ending;  // ".cl"
    bool has_two_builds; // SourceRequest.optimize changes the SPIR-V
    bool has_cuda_terms; // its users say thread, block and shared
} SourceLanguage;

const SourceLanguage *source_language(SourceLanguageId id);
// By the path's ending, in either letter case. NULL when no language has it.
const SourceLanguage *source_language_of(const char *path);
// False when a compiler that the language needs is missing; the error names the package.
bool source_language_available(const SourceLanguage *language, Error *error);

// A file held in memory, which `#include "name"` finds.
typedef struct {
    const char *name, *text;
} SourceHeader;

typedef struct {
    const char *path; // its ending gives the language
    const void *text; // when not NULL, stands for the file's contents, and `path` is only a name
    size_t text_bytes;
    const char *options; // such as `-DTILE=16 -I "my headers"`; may be NULL
    const char *entry;   // the kernel's name, or NULL; HLSL and CUDA's templates may need it
    bool optimize;       // false for the build as written; give FrontendTarget the same value
    const SourceHeader *headers;
    uint32_t header_count;
} SourceRequest;

// A zeroed SourceOutput is empty and ready. Release it whether or not the call that filled it succeeded.
typedef struct {
    Text code; // SPIR-V, or an object from source_compile_object
    Text log;  // all that the compiler said, warnings included
    // The kernels of a CUDA or HIP file that do not compile though the rest does. Each has two terminated
    // strings: its name, and the error.
    Text left_out;
} SourceOutput;

void source_output_release(SourceOutput *output);

// NULL on an error; a compile error carries the compiler's messages. `output` may be NULL.
FrontendModule *source_load(const SourceRequest *request, SourceOutput *output, Error *error);

// The kernels that are compiled only when SourceRequest.entry names them, one on each line. Those of HLSL are
// listed by name, and CUDA's templates as in "fill<int N>". Most languages have neither.
bool source_list_entries(const SourceRequest *request, Text *lines, Error *error);
bool source_list_templates(const SourceRequest *request, Text *lines, Error *error);

// Whether the language takes these options. source_load checks this too.
bool source_check_options(const SourceLanguage *language, const char *options, Error *error);

// Separate compilation of OpenCL C. The objects of one link must have the same `optimize`.
bool source_compile_object(const SourceRequest *request, SourceOutput *output, Error *error);
// Joins objects into one object, which may still lack definitions: a library.
bool source_link_objects(const Text *objects, uint32_t object_count, SourceOutput *output, Error *error);
// `name` is the module's path in messages. `output` may be NULL.
FrontendModule *source_load_object(const Text *object, const char *name, bool optimize, SourceOutput *output,
                                   Error *error);
