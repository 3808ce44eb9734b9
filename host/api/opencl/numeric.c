#include "host/api/opencl/numeric.h"

NumericState numeric_enter(void) {
    NumericState saved = {.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    fegetenv(&saved.environment);
    fesetenv(FE_DFL_ENV);
    return saved;
}

void numeric_leave(const NumericState *saved) {
    fesetenv(&saved->environment);
    freelocale(uselocale(saved->locale));
}
