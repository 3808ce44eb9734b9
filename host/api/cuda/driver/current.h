// What the runtime tells and asks of the driver's contexts, within a call.
#pragma once

// A call of the runtime starts the driver, and makes the primary context current if the thread has none.
void driver_note_runtime_call(void);
// The thread's current context, or NULL; what is made now belongs to it.
struct CUctx_st *driver_current_context(void);
