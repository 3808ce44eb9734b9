// Hears of each command that a hosted program runs, and tells the user and the journal.
#pragma once

#include "host/api/monitor/monitor.h"

DeviceObserver monitor_observer(Monitor *monitor);
