format = 1
source = clock.cu
kernel = ordered
grid = 1
block = 96
buffer stamp = long[1]
buffer out = int[2]
arg stamp = stamp
arg out = out
expect out = 2, 2

[launch first]

[launch second]
