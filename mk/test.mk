# Each folder tests/AREA is one program, $(BUILD)/tests/AREA.
#   make test                      every area, side by side
#   make test-AREA [ONLY=WORD]     one area, or its tests that have WORD in their name or their file's
#   make test-languages            the areas that show most of a compiler, to try another: SIMT_LLVM_VERSION=19
#   make sanitized-GOAL            any goal, such as test, under AddressSanitizer and UBSan, in $(BUILD)/sanitized
#   make thread-sanitized-GOAL     the same under ThreadSanitizer, in $(BUILD)/thread-sanitized
# Another file in mk/ can give an area more to link, or something to build first:
#   $(BUILD)/tests/AREA: OBJECT...
#   $(BUILD)/tests/AREA: LDLIBS += -lNAME
#   test-AREA: $(BUILD)/PROGRAM
TEST_AREAS := $(filter-out support fuzz,$(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/*.c)))))
TEST_SUPPORT := $(call objects_of,$(wildcard tests/support/*.c))
TEST_LDLIBS := -lcheck_pic -lsubunit -lrt

# A sanitizer's report must not pass for one of the programs' own exit codes.
SANITIZER_OPTIONS := ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 \
                     UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
                     TSAN_OPTIONS=exitcode=99:allocator_may_return_null=1:halt_on_error=1:die_after_fork=0 \
                     LSAN_OPTIONS='suppressions="$(CURDIR)/tests/support/leaks.txt":print_suppressions=0'
SANITIZED := BUILD=$(BUILD)/sanitized \
             CFLAGS='-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'

.PHONY: test test-languages test-programs $(TEST_AREAS:%=test-%)
test: all $(TEST_AREAS:%=test-%)
test-languages: test-cuda test-opencl_c test-source test-spirv test-check test-gallery
test-programs: all $(TEST_AREAS:%=$(BUILD)/tests/%)

sanitized-%: FORCE
	@$(MAKE) $(SANITIZED) $*

thread-sanitized-%: FORCE
	@$(MAKE) BUILD=$(BUILD)/thread-sanitized CFLAGS='-O1 -g1 -fsanitize=thread' $*

define test_area
$(BUILD)/tests/$1: $(call objects_of,$(wildcard tests/$1/*.c)) $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $$(@D)
	$$(LINK) $(TEST_LDLIBS)

test-$1: $(BUILD)/tests/$1 $(if $(shell grep -lis simt.run tests/$1/*.[ch]),$(BUILD)/simt-run)
	@$(SANITIZER_OPTIONS) $$< $(ONLY) >$$<.log 2>&1; status=$$$$?; cat $$<.log; exit $$$$status
endef
$(foreach area,$(TEST_AREAS),$(eval $(call test_area,$(area))))

$(BUILD)/tests/property: LDLIBS += -lOpenCL
