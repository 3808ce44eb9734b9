# `make` builds the programs and installs nothing. Each part of the project adds its rules from mk/.
# V=1 shows each command in full.

# Use every core, unless -j says otherwise or `clean` must come first.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc) --no-print-directory --no-builtin-rules
endif

ifneq ($(filter setup,$(MAKECMDGOALS)),)
include mk/setup.mk
else

BUILD ?= build
CFLAGS ?= -O2 -g

# Results must not depend on the host, so nothing is contracted into a fused multiply-add.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -I. -Wall -Wextra -Wshadow -fPIC -fvisibility=hidden -pthread \
                  -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd $(if $(WERROR),-Werror)
LDLIBS += -lSPIRV-Tools -lstdc++ -lsleef -ljansson -lxxhash -lm -pthread
announce = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '$1 $2';))
COMPILE = $(call announce,compile,$@)$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(call announce,link,$@)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)

sources_in = $(sort $(foreach folder,$(wildcard $1),$(shell find $(folder) -name '*.c')))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

# Files in a lanes/ folder are built once for each kind of host vector.
LANE_KINDS := portable $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
LANE_FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
LANE_FLAGS_avx512 := $(LANE_FLAGS_avx2) -mavx512f -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=512

LIBRARY_SOURCES := $(filter-out host/tools/% host/api/opencl/% host/api/cuda/%,$(call sources_in,base isa frontend sim host))
LANE_SOURCES := $(foreach source,$(LIBRARY_SOURCES),$(if $(findstring /lanes/,$(source)),$(source)))
LIBRARY_OBJECTS := $(call objects_of,$(filter-out $(LANE_SOURCES),$(LIBRARY_SOURCES))) \
                   $(foreach kind,$(LANE_KINDS),$(LANE_SOURCES:%.c=$(BUILD)/obj/%.$(kind).o))
LIBRARY := $(BUILD)/libsimt.a

.PHONY: all clean demo FORCE
.DELETE_ON_ERROR:
all: $(LIBRARY)

$(LIBRARY): $(LIBRARY_OBJECTS)
	@rm -f $@
	$(call announce,archive,$@)$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

define lane_rule
$(BUILD)/obj/%.$1.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(LANE_FLAGS_$1)
endef
$(foreach kind,$(LANE_KINDS),$(eval $(call lane_rule,$(kind))))

demo: $(BUILD)/simt-run
	$(BUILD)/simt-run kernels/demo.launch

clean:
	rm -rf $(BUILD)

include $(filter-out mk/setup.mk,$(sort $(wildcard mk/*.mk)))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
endif
