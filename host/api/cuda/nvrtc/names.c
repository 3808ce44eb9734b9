// Name expressions: a program asks what "scale<int, 1 + 2>" or "&ns::table" is called in the module.
//
// Each expression becomes the argument of a kernel template of ours. That instantiates what it names, and the
// demangled name of our kernel then spells the same thing in the demangler's own way: "&(void scale<int,
// 3>(int*))". The symbol that is wanted is the one that demangles to the same.
#include <stdlib.h>

#include "base/prefix.h"
#include "host/api/cuda/nvrtc/program.h"
#include "host/api/cuda/registry.h"

#define QUERY "__simt_name_"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *symbol, char *room, size_t *room_bytes, int *status);

void rtc_write_name_queries(const RtcProgram *program, Text *source) {
    if (program->names.count)
        text_format(source, "\n#line 1 \"name expressions\"\ntemplate <class T> T *" QUERY "type(T *); ");
    for (uint32_t i = 0; i < program->names.count; i++) {
        const char *expression = program->names.items[i].expression;
        text_format(source,
                    "template <decltype(" QUERY "type(%s)) P> __global__ void " QUERY
                    "%u() {} template __global__ void " QUERY "%u<(%s)>();\n",
                    expression, i, i, expression);
    }
}

static char *demangle(Arena *arena, const char *symbol) {
    char *text = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, &(int){0}) : NULL;
    char *copy = arena_string(arena, text ? text : symbol);
    free(text);
    return copy;
}

// NULL if the compiler left no query of that number.
static const char *find_answer(Arena *arena, const StringList *spellings, uint32_t number) {
    const char *start = arena_format(arena, "void " QUERY "%u<&", number);
    LIST_EACH (spelling, *spellings) {
        if (!starts_with(*spelling, start))
            continue;
        char *answer = arena_string(arena, *spelling + strlen(start));
        *strrchr(answer, '>') = '\0';
        for (size_t length = strlen(answer); length && answer[length - 1] == ' ';)
            answer[--length] = '\0';
        if (*answer != '(' || answer[strlen(answer) - 1] != ')')
            return answer;
        answer[strlen(answer) - 1] = '\0';
        return answer + 1;
    }
    return NULL;
}

// The demangler leaves out the parameters of a plain function in a namespace.
static bool spells(const char *spelling, const char *answer) {
    return starts_with(spelling, answer) && strchr("(", spelling[strlen(answer)]);
}

static bool find_symbols(RtcProgram *program, const LaunchModule *code, Error *error) {
    Arena *arena = &program->arena;
    StringList symbols = {0}, spellings = {0};
    for (uint32_t i = 0; i < launch_symbol_count(code); i++) {
        const char *symbol = launch_kernel(code, i)->symbol;
        symbol += starts_with(symbol, FATBIN_VARIABLE_KERNEL) ? strlen(FATBIN_VARIABLE_KERNEL) : 0;
        LIST_PUSH(arena, symbols, arena_string(arena, symbol));
        LIST_PUSH(arena, spellings, demangle(arena, symbol));
    }
    for (uint32_t number = 0; number < program->names.count; number++) {
        RtcName *name = &program->names.items[number];
        const char *answer = find_answer(arena, &spellings, number);
        name->symbol = NULL;
        for (uint32_t i = 0; answer && i < symbols.count; i++)
            name->symbol = spells(spellings.items[i], answer) ? symbols.items[i] : name->symbol;
        if (!name->symbol)
            return error_set_as(error, ERROR_COMPILE,
                                "the name expression '%s' is neither a __global__ function nor the address "
                                "of a __device__ or __constant__ variable",
                                name->expression);
    }
    return true;
}

bool rtc_lower_names(RtcProgram *program, const Text *image, Error *error) {
    RegistryModule *module = registry_open_module(image->bytes, image->length, error);
    bool are_found = module && find_symbols(program, module->code, error);
    if (module)
        registry_close_module(module);
    return are_found;
}
