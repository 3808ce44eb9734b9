// Settings by name, for what reads and writes profiles.
#pragma once

#include "sim/gpus/gpu.h"

// In either letter case.
bool gpu_find_setting(const char *key, size_t *index, Error *error);
// After an error the setting's value is undefined.
bool gpu_assign(Gpu *gpu, size_t index, const char *value, Error *error);
// The value of a setting that a profile leaves out; NULL if it must be given.
const char *gpu_setting_default(size_t index);
// Whether the setting only describes the GPU, and changes no result.
bool gpu_is_label(size_t index);
