#pragma once

extern __constant__ int scale;
extern __device__ int call_count;
__device__ int area(int width, int height);
int launch_in_library();
