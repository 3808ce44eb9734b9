// Arrays as options spell them: "@in.npy", "float[64,64]", "int[8]=iota".
#pragma once

#include "host/launch/data/array.h"
#include "host/launch/options/option.h"

typedef struct {
    const char *text;
    const OptionValue *origin; // a file's path is relative to it
    const char *name;          // of the buffer, which seeds `random`
    const IsaParam *param;     // optional: its own type's name then serves, as in "Particle[100]"
    // Optional: finds any other type of the source by its name.
    bool (*find_type)(void *context, const char *name, Record *record);
    void *type_context;
} ValueSpelling;

bool value_spells_array(const char *text);
bool value_read_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error);
// The same in two steps, for arrays that may point at each other and so must all exist before any is filled.
bool value_make_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error);
bool value_fill_array(const ValueSpelling *spelling, ArrayStore *store, const Array *array, Error *error);
// Gives a view of some members its values, from a fill or from another array.
bool value_fill_view(const ValueSpelling *spelling, ArrayStore *store, const Array *view, Error *error);
// Whether a kernel that takes elements of this layout would read the array's numbers as they are meant.
// `header` is what comes before the elements, in a shader's block.
bool value_check_type(const Array *array, IsaLayout header, IsaLayout element, const char *type_name,
                      Error *error);
