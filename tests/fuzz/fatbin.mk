FUZZ_INPUTS_fatbin := tests/cc/programs/stored.fatbin tests/fuzz/inputs/unit.fatbin
FUZZ_RUNS_fatbin := 5000
