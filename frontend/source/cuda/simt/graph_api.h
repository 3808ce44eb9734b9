// The graphs of the runtime API, which cuda_runtime_api.h includes.
#pragma once
