// Sets each number of a profile so that the simulator takes as long over its probe as the device did. The
// loops, addresses and launch around what a probe measures are thereby accounted for.
#pragma once

#include "bench/calibrate/measurements.h"
#include "host/device/allocation.h"

typedef struct {
    Gpu gpu;
    const Measurements *measurements;
    LaunchModule *module;
    Device *device;
} Fit;

// Takes `gpu` and `measurements` as they stand. Release the fit whether or not this succeeds.
bool fit_begin(Fit *fit, Error *error);
// These take probes that were measured.
bool fit_predict(Fit *fit, size_t probe, double *time_us, Error *error);
bool fit_number(Fit *fit, size_t probe, Error *error);
void fit_release(Fit *fit);
