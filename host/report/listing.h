// What there is to choose from: kernels, GPUs, their settings, and counters.
#pragma once

#include "host/device/launch.h"
#include "host/report/report.h"

// Its parameters, each with a value that would suit it; a shader's block layouts and constants.
void report_kernel(Report *report, const IsaSignature *signature);
bool report_gpus(Report *report, Error *error);
void report_gpu_settings(Report *report, const Gpu *gpu);
void report_counter_names(Report *report);
