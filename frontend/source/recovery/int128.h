// clang refuses __int128 in device code, so the user's tokens get the types of cuda/int128.cuh in its place.
#pragma once

#include "frontend/source/recovery/unit.h"

#define INT128_HEADER_OPTION "--include=simt/int128.cuh"

bool int128_is_used(const Unit *unit);
void int128_rewrite(Unit *unit);
