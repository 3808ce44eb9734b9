#include "frontend/source/source.h"

#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "base/unwind.h"
#include "frontend/ptx/ptx.h"
#include "frontend/source/assembly.h"
#include "frontend/source/cache.h"
#include "frontend/source/cuda_clang.h"
#include "frontend/source/fatbin_build.h"
#include "frontend/source/llvm.h"

// Besides .cu. The last two hold device code that simt-cc has compiled.
static const char *const cuda_endings[] = {".cuh", FATBIN_ENDING, ".cubin"};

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
    Text bytes; // of the file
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
    for (size_t i = 0; ending && i < COUNT_OF(cuda_endings); i++) {
        if (strcasecmp(ending, cuda_endings[i]) == 0)
            return source_language(SOURCE_CUDA);
    }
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
    text_release(&job->bytes);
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
    for (size_t i = 0; i < SOURCE_LANGUAGE_COUNT; i++) {
        text_format(&endings, " %s", languages[i].language.ending);
        for (size_t j = 0; i == SOURCE_CUDA && j < COUNT_OF(cuda_endings); j++)
            text_format(&endings, " %s", cuda_endings[j]);
    }
    error_set(error, "cannot tell the language of %s; a kernel's file ends in one of:%s", path,
              endings.bytes);
    text_release(&endings);
    return false;
}

static bool read_bytes(const SourceRequest *request, size_t max_bytes, Text *bytes, Error *error) {
    if (!request->text)
        return file_read(request->path, max_bytes, bytes, error);
    if (request->text_bytes > max_bytes)
        return error_set_as(error, ERROR_LIMIT, "%s is larger than the limit of %zu bytes", request->path,
                            max_bytes);
    text_append(bytes, request->text, request->text_bytes);
    return true;
}

static bool take_text(Compilation *compilation, Text bytes, Error *error) {
    // A caller may have counted the terminator of a C string, and NVRTC's size of its PTX does.
    bool may_be_terminated = compilation->request->text || compilation->language == SOURCE_PTX;
    while (may_be_terminated && bytes.length && !bytes.bytes[bytes.length - 1])
        bytes.length--;
    return text_file_clean(compilation->request->path, &bytes, &compilation->text, error);
}

// What remains to be done is what a file of SPIR-V needs. Messages name the source that it came from.
static bool take_fatbin(Job *job, const Text *bytes, Error *error) {
    Fatbin fatbin;
    if (!fatbin_read(&job->recipe.arena, text_string(bytes), bytes->length, &fatbin, error))
        return error_reword(error, "%s: %s", job->recipe.name, error->message);
    if (fatbin.kind != FATBIN_EXECUTABLE)
        return error_set(error, "%s is relocatable device code; link it with simt-cc -dlink",
                         job->recipe.name);
    FatbinCode code = job->compilation.request->optimize ? fatbin.optimized : fatbin.as_written;
    text_append(&job->output.code, code.bytes, code.size_bytes);
    job->compilation.language = SOURCE_SPIRV;
    job->recipe.name = arena_string(&job->recipe.arena, fatbin.name);
    return true;
}

static bool read_as(Job *job, const SourceRequest *request, SourceLanguageId language, Error *error) {
    job->compilation.request = request;
    job->compilation.language = language;
    if (language == SOURCE_SPIRV)
        return read_bytes(request, SOURCE_MAX_BYTES, &job->output.code, error);
    bool is_named_fatbin = fatbin_is_named(request->path);
    Text *bytes = &job->bytes;
    if (!read_bytes(request, is_named_fatbin ? FATBIN_MAX_BYTES : SOURCE_MAX_BYTES, bytes, error))
        return false;
    bool is_fatbin =
        is_named_fatbin || (language == SOURCE_PTX && fatbin_is(text_string(bytes), bytes->length));
    return is_fatbin ? take_fatbin(job, bytes, error) : take_text(&job->compilation, *bytes, error);
}

static bool read_request(Job *job, const SourceRequest *request, Error *error) {
    const SourceLanguage *language = source_language_of(request->path);
    return language ? read_as(job, request, language->id, error)
                    : report_unknown_ending(request->path, error);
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
    bool is_listed = read_request(&job, request, error);
    if (is_listed && job.compilation.language != SOURCE_SPIRV) { // a fat binary holds only instances
        is_listed = prepare(&job, compiler, error) &&
                    cuda_plan_template_list(&job.compilation, &job.recipe, error) &&
                    cache_run(&job.recipe, &job.output, error);
        text_format(lines, "%s", text_string(&job.output.code));
    }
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

bool source_compile_for_fatbin(const FatbinRequest *request, SourceOutput *output, Error *error) {
    Job job;
    begin(&job, request->source.path);
    job.compilation.is_for_fatbin = true;
    job.compilation.unit = request->unit;
    job.compilation.remaps = request->remaps;
    bool is_made = read_as(&job, &request->source, request->is_hip ? SOURCE_HIP : SOURCE_CUDA, error) &&
                   compile(&job, &cuda_compiler, error);
    finish(&job, output);
    return is_made;
}

bool source_link_for_fatbin(const Text *objects, uint32_t object_count, bool optimize, SourceOutput *output,
                            Error *error) {
    Job job;
    begin(&job, "the linked device code");
    llvm_plan_link(&job.recipe, objects, object_count);
    job.recipe.is_whole_program = true;
    cuda_plan_linked_translation(&job.recipe, optimize, true);
    bool is_linked = run_llvm(&job, error);
    finish(&job, output);
    return is_linked;
}
