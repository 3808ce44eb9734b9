format = 1
source = heap.cu
grid = 2
block = 3
buffer shapes = ulong[6]
buffer areas = int[6]

[launch make]
kernel = make_shapes
arg shapes = shapes
finding = none

[launch measure]
kernel = measure_shapes
arg shapes = shapes
arg out = areas
expect areas = 0, 1, 2, 9, 4, 25
finding = none

[launch delete]
kernel = delete_shapes
arg shapes = shapes
finding = none

[launch count]
kernel = count_destroyed
grid = 1
block = 1
arg out = int[1]
expect out = 3

[launch measure too late]
kernel = measure_shapes
arg shapes = shapes
arg out = areas
finding = use-after-free
finding = out-of-bounds
finding = assertion
