#include "host/device/numeric.h"

#include <fenv.h>
#include <locale.h>

bool numeric_catch(UnwindWork *work, void *context, Error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), programs = uselocale(plain);
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    bool has_returned = unwind_catch(work, context, error);
    fesetenv(&environment);
    uselocale(programs);
    if (plain)
        freelocale(plain);
    return has_returned;
}
