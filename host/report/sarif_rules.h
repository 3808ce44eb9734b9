// SARIF's rules: one for each kind of finding, and one for each other way in which a run can fail.
#pragma once

#include <jansson.h>

#define SARIF_FAILED_EXPECTATION "failed-expectation"
#define SARIF_FAILED_BOUND "failed-bound"
#define SARIF_SWEEP_DIFFERS "sweep-differs"
#define SARIF_DEVICE_DIFFERS "device-differs"
#define SARIF_NOT_RUN "not-run"

// The caller owns the array.
json_t *sarif_rules(void);
