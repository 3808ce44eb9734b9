// unwind_catch without a callback, for an API of hundreds of entry points that a macro can serve:
//
//     UnwindPoint point;
//     unwind_point_push(&point);
//     if (setjmp(point.exit))
//         memory has run out
//     else
//         the work
//     unwind_point_pop(&point);
#pragma once

#include <setjmp.h>

#include "base/unwind.h"

typedef struct UnwindPoint {
    jmp_buf exit;
    Cleanup *outer_cleanup; // the innermost of those that were pushed before it, which it leaves alone
    struct UnwindPoint *outer;
} UnwindPoint;

void unwind_point_push(UnwindPoint *point);
void unwind_point_pop(const UnwindPoint *point);
