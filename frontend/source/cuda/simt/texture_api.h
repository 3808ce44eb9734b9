// The arrays, textures and surfaces of the runtime API, which cuda_runtime_api.h includes.
#pragma once
