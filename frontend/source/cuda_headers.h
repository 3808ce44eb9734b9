// The headers of cuda/, which are built into simt: ours in cuda/simt/, the rest under the vendors' names.
#pragma once

#include "frontend/source/recipe.h"

// Source that has been preprocessed already holds their text, and needs them empty.
void cuda_add_headers(Recipe *recipe, bool are_empty);
