# CUDA's runtime, its driver API, NVRTC and HIP, all in one library.
CUDART := $(BUILD)/libsimt-cuda.so
CUDART_SOURCES := $(filter-out host/api/cuda/libraries/%,$(call sources_in,host/api/cuda))

all: $(CUDART)

# It is built against the very headers that programs get.
$(BUILD)/obj/host/api/cuda/%.o $(BUILD)/lint/host/api/cuda/%: CPPFLAGS += -Ifrontend/source/cuda

# As for the OpenCL platform, -Bsymbolic keeps our calls within, and it is never unloaded.
$(CUDART): $(call objects_of,$(CUDART_SOURCES)) $(LIBRARY) host/api/cuda/exports.map
	$(LINK) -shared -ldw -Wl,-soname,$(@F),--version-script=host/api/cuda/exports.map,-Bsymbolic,-z,nodelete,-z,defs

$(BUILD)/tests/cudart-%: tests/cudart/programs/%.cu tests/cudart/programs/show.h $(BUILD)/simt-cc $(CUDART) | toolkit
	@mkdir -p $(@D)
	$(call announce,simt-cc,$@)$(BUILD)/simt-cc -arch=sm_90 $< -o $@

test-cudart: $(BUILD)/tests/cudart-calls $(BUILD)/tests/cudart-bugs
test-cudart: $(BUILD)/libsimt-icd.so

#   make bench-cuda    100,000 small launches of a CUDA program: their time, and whether the heap grows
.PHONY: bench-cuda
bench-cuda: toolkit
	$(BUILD)/simt-cc -O2 bench/cuda/launches.cu -o $(BUILD)/bench-cuda
	$(BUILD)/bench-cuda
