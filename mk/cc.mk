# simt-cc, and the toolkit folder in which it is nvcc and hipcc.
TOOLKIT := $(BUILD)/cuda

# Each row is a library of ours, in the build folder, and the names that it has in the toolkit's lib64.
TOOLKIT_LIBRARIES := libsimt-cuda.so libsimt-cublas.so libsimt-cufft.so libsimt-curand.so
TOOLKIT_NAMES_libsimt-cuda.so := libcudart.so libcudart.so.12 libcuda.so libcuda.so.1 libnvrtc.so libnvrtc.so.12 \
                                 libamdhip64.so libhiprtc.so
TOOLKIT_NAMES_libsimt-cublas.so := libcublas.so libcublas.so.12 libcublasLt.so libcublasLt.so.12
TOOLKIT_NAMES_libsimt-cufft.so := libcufft.so libcufft.so.11
TOOLKIT_NAMES_libsimt-curand.so := libcurand.so libcurand.so.10

TOOLKIT_FILTER := libsimt-cuda-filter.so
TOOLKIT_FILES = $(addprefix $(BUILD)/,$(TOOLKIT_LIBRARIES) $(TOOLKIT_FILTER))

.PHONY: toolkit
all: toolkit
toolkit: $(BUILD)/simt-cc $(TOOLKIT)/include/simt/simt.cuh $(TOOLKIT)/bin/nvcc $(TOOLKIT_FILES)

# A program that uses a sanitized library needs the sanitizer's runtime.
$(BUILD)/obj/host/tools/cc/link.o $(BUILD)/lint/host/tools/cc/%: \
    CPPFLAGS += -DSANITIZER_OPTION='"$(filter -fsanitize=%,$(CFLAGS))"'

$(BUILD)/simt-cc: $(call objects_of,$(call sources_in,host/tools/cc)) $(LIBRARY) | $(TOOLKIT)/include/simt/simt.cuh
	$(LINK)

$(TOOLKIT)/include/simt/simt.cuh: $(shell find frontend/source/cuda)
	@rm -rf $(TOOLKIT)/include && mkdir -p $(TOOLKIT)/include
	$(call announce,copy,$(TOOLKIT)/include)cp -Rp frontend/source/cuda/* $(TOOLKIT)/include && touch $@

# A program that the host's compiler links with libcudart_static.a, as CMake's are, has no run path, and yet must run by
# itself. So that archive is a script which names a library without a soname, whose whole path the linker then records.
# It is a filter: it only lists the symbols, and the loader takes them from the real library beside it.
$(BUILD)/$(TOOLKIT_FILTER): $(BUILD)/libsimt-cuda.so
	$(call announce,link,$@)nm -D --defined-only $< | sed -n 's/.* T \([^@]*\).*/void \1(void) {}/p' | \
	    $(CC) -w -shared -fPIC -x c - -o $@ -Wl,--filter=$(<F),-rpath,'$$ORIGIN'

# The links are relative, and lead to the same places once the folder is installed as lib/simt/cuda. CMake knows
# a toolkit by its folder nvvm/libdevice.
$(TOOLKIT)/bin/nvcc: mk/cc.mk | $(BUILD)/simt-cc
	@rm -rf $(TOOLKIT)/bin $(TOOLKIT)/lib64 && mkdir -p $(TOOLKIT)/bin $(TOOLKIT)/lib64/stubs $(TOOLKIT)/nvvm/libdevice
	@$(foreach library,$(TOOLKIT_LIBRARIES) $(TOOLKIT_FILTER),for name in $(library) $(TOOLKIT_NAMES_$(library)); do \
	    ln -s ../../$(library) $(TOOLKIT)/lib64/$$name || exit; done;)
	@ln -s ../libcuda.so $(TOOLKIT)/lib64/stubs
	@echo 'INPUT(AS_NEEDED($(TOOLKIT_LIBRARIES)))' >$(TOOLKIT)/lib64/libsimt-all.a
	@for name in cudadevrt culibos nvToolsExt; do echo '!<arch>' >$(TOOLKIT)/lib64/lib$$name.a; done
	@echo 'INPUT(./$(TOOLKIT_FILTER))' >$(TOOLKIT)/lib64/libcudart_static.a
	$(call announce,link,$(TOOLKIT))ln -s ../../simt-cc $(TOOLKIT)/bin/hipcc && ln -s ../../simt-cc $@

test-cc: toolkit $(BUILD)/simt-run $(BUILD)/libsimt-icd.so $(if $(shell pkg-config --exists sdl2 && echo yes),$(BUILD)/simt-view)
test-cccl: toolkit $(BUILD)/libsimt-icd.so
