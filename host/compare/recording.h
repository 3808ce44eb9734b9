// A device's side of a comparison, as a file: the line "simt recording 1", a line of JSON, and then the bytes
// of each buffer that the device changed.
#pragma once

#include <jansson.h>

#include "host/compare/run.h"

enum { RECORDING_FORMAT = 1 };

bool recording_write(const char *path, const Run *run, json_t *fingerprint, Error *error);
// Fills in the run's result and outputs. Refuses a recording with another fingerprint.
bool recording_read(const char *path, Run *run, const json_t *fingerprint, Error *error);

// As recordings and reports both have it.
json_t *recording_device_json(const RealDevice *device);
