format = 1
source = members.cu
global = 2

[launch]
arg view_0 = 2
arg view_1 = float[2]=random

[launch]
arg = 1
arg = view_1
expect view_1 = 2.7805135, 1.1922828
