// Tells the listener of a launch (ExecProgress.on_finding) what has been found, once checking has taken long
// enough that somebody is waiting for it.
//
// The screen only suspects races. So where it has suspects early in a launch that will take seconds, the
// herald stops the run and sets Checker.wants_preview, for the detector to look at the first groups before
// all are screened.
#pragma once

#include "sim/check/checker.h"

// For a screened run, or else for that of the checker's detector.
Check herald_check(Checker *checker);
void herald_announce(const Checker *checker, const Findings *findings);
// The checker's machine must be there.
void herald_announce_conflicts(const Checker *checker, const ConflictSet *conflicts);
// For the end of the checks. A launch that was slow to check will be slow to time.
bool herald_is_due(const Checker *checker);
