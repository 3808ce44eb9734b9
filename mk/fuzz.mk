# Each tests/fuzz/READER.c is a libFuzzer target, built with clang under AddressSanitizer and UBSan.
#   make fuzz                         a short run of each, from a fixed seed
#   make fuzz-READER FUZZ_SECONDS=600      a long one, which adds to the corpus in $(BUILD)/fuzzed/corpus/READER
# tests/fuzz/READER.mk gives FUZZ_INPUTS_READER, the files to start from, and FUZZ_RUNS_READER, the short run's length.
FUZZ_CC ?= clang-14
FUZZ_READERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SUPPORT := $(call objects_of,$(wildcard tests/fuzz/support/*.c))
# The checks that are only for C++ need its runtime, which programs that the C driver links do not get.
FUZZED := BUILD=$(BUILD)/fuzzed CC=$(FUZZ_CC) \
          CFLAGS='-O1 -g1 -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,address,undefined \
                  -fno-sanitize-recover=all -fno-sanitize=function,vptr -Wno-pass-failed'
-include $(FUZZ_READERS:%=tests/fuzz/%.mk)

.PHONY: fuzz $(FUZZ_READERS:%=fuzz-%) $(FUZZ_READERS:%=run-fuzzer-%)
fuzz:
	@$(MAKE) $(FUZZED) $(FUZZ_READERS:%=run-fuzzer-%)

$(FUZZ_READERS:%=fuzz-%): fuzz-%:
	@$(MAKE) $(FUZZED) run-fuzzer-$*

$(FUZZ_READERS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer

# Comparisons can hold addresses, which differ from run to run, so the short run does not learn from them.
fuzz_length = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-seed=1 -use_cmp=0 -reload=0 -runs=$(FUZZ_RUNS_$1))
fuzz_corpus = $(BUILD)/$(if $(FUZZ_SECONDS),corpus,short-corpus)/$1
comma := ,
define fuzzer
run-fuzzer-$1: $(BUILD)/fuzz-$1 $(FUZZ_INPUTS_$1)
	@rm -rf $(BUILD)/short-corpus/$1; mkdir -p $(call fuzz_corpus,$1)
	@$$(SANITIZER_OPTIONS) $$< $(call fuzz_length,$1) -timeout=25 -artifact_prefix=$$(abspath $$<)- $(FUZZ_FLAGS_$1) \
	    -seed_inputs=$(subst $() ,$(comma),$(strip $(FUZZ_INPUTS_$1))) $(call fuzz_corpus,$1) >$$<.log 2>&1 || \
	    { tail -n 80 $$<.log; exit 1; }
	@echo "fuzz $1: $$$$(tail -n 1 $$<.log)"
endef
$(foreach reader,$(FUZZ_READERS),$(eval $(call fuzzer,$(reader))))
