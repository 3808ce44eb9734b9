format = 1
source = variables.cu
grid = 1
block = 1
buffer out = int[9]
arg = out

[launch]
kernel = PU3AS4_produce
shared = 4
variable scale = 2

[launch]
kernel = consume
variable scale = 5
expect out = 268435459, 268435459, 23, 3, 101, 2, 3, 3386, 5
