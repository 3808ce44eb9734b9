FUZZ_INPUTS_ptx := $(wildcard tests/ptx/kernels/*.ptx tests/fuzz/inputs/*.ptx)
FUZZ_RUNS_ptx := 3000
FUZZ_FLAGS_ptx := -max_len=12000 -only_ascii=1 -dict=tests/fuzz/ptx.dict
