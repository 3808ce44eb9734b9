#include "frontend/source/source.h"

#include <string.h>
#include <strings.h>

#include "base/prefix.h"
#include "base/text_file.h"
#include "base/unwind.h"
#include "frontend/ptx/ptx.h"
#include "frontend/source/assembly.h"
#include "frontend/source/cache.h"
#include "frontend/source/llvm.h"

#define CUDA_HEADER_ENDING ".cuh"

static const struct {
    SourceLanguage language;
    const Compiler *compiler; // NULL for SPIR-V and PTX
} languages[SOURCE_LANGUAGE_COUNT] = {
    {{SOURCE_SPIRV, "SPIR-V", ".spv", false, false}, NULL},
    {{SOURCE_SPIRV_ASSEMBLY, "SPIR-V assembly", ".spvasm", false, false}, NULL},
    {{SOURCE_OPENCL_C, "OpenCL C", ".cl", true, false}, &opencl_compiler},
    {{SOURCE_OPENCL_CPP, "C++ for OpenCL", ".clcpp", true, false}, &opencl_compiler},
    {{SOURCE_CUDA, "CUDA", ".cu", true, true}, &cuda_compiler},
    {{SOURCE_HIP, "HIP", ".hip", true, true}, &cuda_compiler},
    {{SOURCE_GLSL, "GLSL", ".comp", false, false}, &glslang_compiler},
    {{SOURCE_HLSL, "HLSL", ".hlsl", false, false}, &glslang_compiler},
    {{SOURCE_PTX, "PTX", ".ptx", false, true}, NULL},
};

// All that one call holds, from `begin` to `finish`.
typedef struct {
    Recipe recipe;
    Compilation compilation;
    SourceOutput output;
    NoteList notes;
    FrontendModule *module; // until it is handed over
    Cleanup cleanup;
} Job;

const SourceLanguage *source_language(SourceLanguageId id) {
    return &languages[id].language;
}

const SourceLanguage *source_language_of(const char *path) {
    const char *ending = strrchr(path, '.');
    if (ending && strcasecmp(ending, CUDA_HEADER_ENDING) == 0)
        return source_language(SOURCE_CUDA);
    for (size_t i = 0; ending && i < SOURCE_LANGUAGE_COUNT; i++) {
        if (strcasecmp(ending, languages[i].language.ending) == 0)
            return &languages[i].language;
    }
    return NULL;
}

bool source_language_available(const SourceLanguage *language, Error *error) {
    const Compiler *compiler = languages[language->id].compiler;
    Recipe recipe = {0};
    bool is_available = !compiler || compiler->find_tools(&recipe.arena, recipe.tool_paths, error);
    arena_release(&recipe.arena);
    return is_available;
}

// SPIR-V and PTX have been compiled already, so options mean nothing to them.
bool source_check_options(const SourceLanguage *language, const char *options, Error *error) {
    const Compiler *compiler = languages[language->id].compiler;
    Arena arena = {0};
    bool are_valid = !compiler || options_read(&arena, options, compiler->options, &(StringList){0}, error);
    arena_release(&arena);
    return are_valid;
}

void source_output_release(SourceOutput *output) {
    text_release(&output->code);
    text_release(&output->log);
    text_release(&output->left_out);
}

static void release(void *context) {
    Job *job = context;
    frontend_module_destroy(job->module);
    source_output_release(&job->output);
    text_release(&job->compilation.text);
    arena_release(&job->recipe.arena);
}

static void begin(Job *job, const char *name) {
    *job = (Job){.recipe.name = name};
    cleanup_push(&job->cleanup, release, job);
}

// Hands over the module, and the output if it is wanted.
static void finish(Job *job, SourceOutput *output) {
    if (output) {
        source_output_release(output);
        *output = job->output;
        job->output = (SourceOutput){0};
    }
    job->module = NULL;
    cleanup_run(&job->cleanup);
}

static bool report_unknown_ending(const char *path, Error *error) {
    Text endings = {0};
    for (size_t i = 0; i < SOURCE_LANGUAGE_COUNT; i++)
        text_format(&endings, " %s%s", languages[i].language.ending,
                    i == SOURCE_CUDA ? " " CUDA_HEADER_ENDING : "");
    error_set(error, "cannot tell the language of %s; a kernel's file ends in one of:%s", path,
              endings.bytes);
    text_release(&endings);
    return false;
}

static bool read_bytes(const SourceRequest *request, Text *bytes, Error *error) {
    if (!request->text)
        return file_read(request->path, SOURCE_MAX_BYTES, bytes, error);
    if (request->text_bytes > SOURCE_MAX_BYTES)
        return error_set_as(error, ERROR_LIMIT, "%s is larger than the limit of %d bytes", request->path,
                            SOURCE_MAX_BYTES);
    text_append(bytes, request->text, request->text_bytes);
    return true;
}

static bool read_text(const SourceRequest *request, Text *text, Error *error) {
    Text bytes = {0};
    bool is_read = read_bytes(request, &bytes, error);
    // A caller may have counted the terminator of a C string, and NVRTC's size of its PTX does.
    bool may_be_terminated = request->text || source_language_of(request->path)->id == SOURCE_PTX;
    while (may_be_terminated && bytes.length && !bytes.bytes[bytes.length - 1])
        bytes.length--;
    is_read = is_read && text_file_clean(request->path, &bytes, text, error);
    text_release(&bytes);
    return is_read;
}

static bool read_request(Job *job, const SourceRequest *request, Error *error) {
    const SourceLanguage *language = source_language_of(request->path);
    job->compilation.request = request;
    if (!language)
        return report_unknown_ending(request->path, error);
    job->compilation.language = language->id;
    return language->id == SOURCE_SPIRV ? read_bytes(request, &job->output.code, error)
                                        : read_text(request, &job->compilation.text, error);
}

static bool prepare(Job *job, const Compiler *compiler, Error *error) {
    Recipe *recipe = &job->recipe;
    StringList *options = &job->compilation.options;
    if (!options_read(&recipe->arena, job->compilation.request->options, compiler->options, options, error))
        return false;
    LIST_EACH (option, *options) {
        if (starts_with(*option, "-I"))
            LIST_PUSH(&recipe->arena, recipe->include_folders, *option + 2);
    }
    return compiler->find_tools(&recipe->arena, recipe->tool_paths, error);
}

static bool compile(Job *job, const Compiler *compiler, Error *error) {
    if (!prepare(job, compiler, error) || !compiler->plan(&job->compilation, &job->recipe, error))
        return false;
    bool is_made = cache_run(&job->recipe, &job->output, error);
    if (!is_made && compiler->advise)
        compiler->advise(&job->compilation, error);
    return is_made;
}

static bool make_spirv(Job *job, Error *error) {
    const Compilation *compilation = &job->compilation;
    const Compiler *compiler = languages[compilation->language].compiler;
    if (compiler)
        return compile(job, compiler, error);
    if (compilation->language != SOURCE_SPIRV_ASSEMBLY)
        return true;
    job->notes = assembly_notes(&job->recipe.arena, text_string(&compilation->text));
    return assembly_encode(job->recipe.name, text_string(&compilation->text), &job->output.code, error);
}

static FrontendModule *load(Job *job, Error *error) {
    if (job->compilation.language == SOURCE_PTX)
        return ptx_load(job->recipe.name, text_string(&job->compilation.text), error);
    const Text *code = &job->output.code;
    FrontendSpirv spirv = {text_string(code), code->length, job->recipe.name, job->notes.items,
                           job->notes.count};
    FrontendModule *module = job->module = frontend_load(&spirv, error);
    if (module)
        frontend_warnings(module, &job->output.log);
    else
        cache_forget(&job->recipe);
    return module;
}

FrontendModule *source_load(const SourceRequest *request, SourceOutput *output, Error *error) {
    Job job;
    begin(&job, request->path);
    FrontendModule *module =
        read_request(&job, request, error) && make_spirv(&job, error) ? load(&job, error) : NULL;
    finish(&job, output);
    return module;
}

static const Compiler *compiler_for(const SourceRequest *request) {
    const SourceLanguage *language = source_language_of(request->path);
    return language ? languages[language->id].compiler : NULL;
}

bool source_list_entries(const SourceRequest *request, Text *lines, Error *error) {
    const Compiler *compiler = compiler_for(request);
    if (!compiler || source_language_of(request->path)->id != SOURCE_HLSL)
        return true;
    Job job;
    begin(&job, request->path);
    bool is_read = read_request(&job, request, error) && prepare(&job, compiler, error);
    StringList entries =
        is_read ? glslang_list_entries(&job.compilation, &job.recipe.arena) : (StringList){0};
    LIST_EACH (entry, entries)
        text_format(lines, "%s\n", *entry);
    finish(&job, NULL);
    return is_read;
}

bool source_list_templates(const SourceRequest *request, Text *lines, Error *error) {
    const Compiler *compiler = compiler_for(request);
    if (compiler != &cuda_compiler)
        return true;
    Job job;
    begin(&job, request->path);
    bool is_listed = read_request(&job, request, error) && prepare(&job, compiler, error) &&
                     cuda_plan_template_list(&job.compilation, &job.recipe, error) &&
                     cache_run(&job.recipe, &job.output, error);
    text_format(lines, "%s", text_string(&job.output.code));
    finish(&job, NULL);
    return is_listed;
}

static bool make_object(Job *job, Error *error) {
    if (languages[job->compilation.language].compiler != &opencl_compiler)
        return error_set(error, "%s: only OpenCL source can be compiled separately", job->recipe.name);
    return prepare(job, &opencl_compiler, error) &&
           opencl_plan_object(&job->compilation, &job->recipe, error) &&
           cache_run(&job->recipe, &job->output, error);
}

bool source_compile_object(const SourceRequest *request, SourceOutput *output, Error *error) {
    Job job;
    begin(&job, request->path);
    bool is_made = read_request(&job, request, error) && make_object(&job, error);
    finish(&job, output);
    return is_made;
}

static bool run_llvm(Job *job, Error *error) {
    return tools_find_llvm(&job->recipe.arena, job->recipe.tool_paths, error) &&
           cache_run(&job->recipe, &job->output, error);
}

bool source_link_objects(const Text *objects, uint32_t object_count, SourceOutput *output, Error *error) {
    Job job;
    begin(&job, "the linked program");
    llvm_plan_link(&job.recipe, objects, object_count);
    bool is_linked = run_llvm(&job, error);
    finish(&job, output);
    return is_linked;
}

FrontendModule *source_load_object(const Text *object, const char *name, bool optimize, SourceOutput *output,
                                   Error *error) {
    Job job;
    begin(&job, name);
    recipe_add_file(&job.recipe, LLVM_OBJECT, object->bytes, object->length);
    llvm_plan_translation(&job.recipe, optimize);
    FrontendModule *module = run_llvm(&job, error) ? load(&job, error) : NULL;
    finish(&job, output);
    return module;
}
