#include "host/device/numeric.h"

#include <pthread.h>

static locale_t c_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

NumericState numeric_enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    NumericState saved = {.locale = uselocale(c_locale)};
    fegetenv(&saved.environment);
    fesetenv(FE_DFL_ENV);
    return saved;
}

void numeric_leave(const NumericState *saved) {
    fesetenv(&saved->environment);
    uselocale(saved->locale);
}
