# simt-cc, and the toolkit folder in which it is nvcc and hipcc.
TOOLKIT := $(BUILD)/cuda

# Each row is a library of ours, in the build folder, and the names that it has in the toolkit's lib64.
TOOLKIT_LIBRARIES := libsimt-cuda.so libsimt-cublas.so libsimt-cufft.so libsimt-curand.so
TOOLKIT_NAMES_libsimt-cuda.so := libcudart.so libcudart.so.12 libcuda.so libcuda.so.1 libnvrtc.so libnvrtc.so.12 \
                                 libamdhip64.so libhiprtc.so
TOOLKIT_NAMES_libsimt-cublas.so := libcublas.so libcublas.so.12 libcublasLt.so libcublasLt.so.12
TOOLKIT_NAMES_libsimt-cufft.so := libcufft.so libcufft.so.11
TOOLKIT_NAMES_libsimt-curand.so := libcurand.so libcurand.so.10

TOOLKIT_FILES = $(addprefix $(BUILD)/,$(TOOLKIT_LIBRARIES) $(TOOLKIT_LIBRARIES:.so=-filter.so))

.PHONY: toolkit
all: toolkit
toolkit: $(BUILD)/simt-cc $(TOOLKIT)/lib64/libsimt-all.a $(TOOLKIT_FILES)

# A program that uses a sanitized library needs the sanitizer's runtime.
$(BUILD)/obj/host/tools/cc/link.o $(BUILD)/lint/host/tools/cc/%: \
    CPPFLAGS += -DSANITIZER_OPTION='"$(filter -fsanitize=%,$(CFLAGS))"'

$(BUILD)/simt-cc: $(call objects_of,$(call sources_in,host/tools/cc)) $(LIBRARY) | $(TOOLKIT)/include/simt/simt.cuh
	$(LINK)

# CUDA 13 has include/cccl, and build files copy its folders for NVRTC, which here needs nothing from them.
$(TOOLKIT)/include/simt/simt.cuh: $(shell find frontend/source/cuda)
	@rm -rf $(TOOLKIT)/include && mkdir -p $(TOOLKIT)/include/cccl/cuda $(TOOLKIT)/include/cccl/nv
	$(call announce,copy,$(TOOLKIT)/include)cp -Rp frontend/source/cuda/* $(TOOLKIT)/include && touch $@

# See mk/toolkit.sh. The C library's names are left out: our `write` would find the stub as its successor.
$(BUILD)/%-filter.so: $(BUILD)/%.so
	$(call announce,link,$@)nm -D --defined-only $< | sed -En 's/.* T (_*(cu|hip|nv|simt)[^@]*).*/void \1(void) {}/p' | \
	    $(CC) -w -shared -fPIC -x c - -o $@ -Wl,--filter=$(<F),-rpath,'$$ORIGIN'

$(TOOLKIT)/lib64/libsimt-all.a: mk/cc.mk mk/toolkit.sh | $(BUILD)/simt-cc
	$(call announce,link,$(TOOLKIT))sh mk/toolkit.sh $(TOOLKIT) \
	    $(foreach library,$(TOOLKIT_LIBRARIES),'$(library) $(TOOLKIT_NAMES_$(library))')

test-cc: toolkit $(BUILD)/simt-run $(BUILD)/libsimt-icd.so $(if $(shell pkg-config --exists sdl2 && echo yes),$(BUILD)/simt-view)
test-cccl: toolkit $(BUILD)/libsimt-icd.so

$(BUILD)/lint/tests/cc/programs/%: CPPFLAGS += -Ifrontend/source/cuda
