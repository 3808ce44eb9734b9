// Build options. Only those in a language's table reach its compiler: options may come from a launch file
// that someone else wrote, and compilers have flags that write files and load code.
#pragma once

#include "frontend/source/recipe.h"

typedef enum {
    OPTION_FLAG,   // the whole word
    OPTION_PREFIX, // the start of a word
    OPTION_VALUE,  // a value follows, in the same word or the next
    OPTION_NAMED,  // a value follows, after an equals sign or in the next word
} OptionForm;

// A row without a spelling ends a table.
typedef struct {
    const char *spelling;
    OptionForm form;
    const char *becomes; // the compiler's spelling where it differs; "" drops the option
} OptionRule;

// Splits the text as a shell would, without expanding anything, and adds one argument for each option.
// Every language takes -D, -U and -I besides its own rules.
bool options_read(Arena *arena, const char *text, const OptionRule *rules, StringList *arguments,
                  Error *error);
