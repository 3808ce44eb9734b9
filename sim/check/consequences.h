// A bug is to give one finding, though it often breaks several rules.
#pragma once

#include "sim/findings.h"

// Drops the findings that only follow from another, and points a wild access at the overflow behind it.
void consequences_settle(Findings *findings);
