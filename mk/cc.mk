# simt-cc, and the toolkit folder in which it is nvcc and hipcc.
TOOLKIT := $(BUILD)/cuda

# Each row is a library of ours, in the build folder, and the names that it has in the toolkit's lib64.
TOOLKIT_LIBRARIES := libsimt-cuda.so libsimt-cublas.so libsimt-cufft.so libsimt-curand.so
TOOLKIT_NAMES_libsimt-cuda.so := libcudart.so libcudart.so.12 libcuda.so libcuda.so.1 libnvrtc.so libnvrtc.so.12 \
                                 libamdhip64.so libhiprtc.so
TOOLKIT_NAMES_libsimt-cublas.so := libcublas.so libcublas.so.12 libcublasLt.so libcublasLt.so.12
TOOLKIT_NAMES_libsimt-cufft.so := libcufft.so libcufft.so.11
TOOLKIT_NAMES_libsimt-curand.so := libcurand.so libcurand.so.10

.PHONY: toolkit
all: toolkit
toolkit: $(BUILD)/simt-cc $(TOOLKIT)/include/simt/simt.cuh $(TOOLKIT)/bin/nvcc $(TOOLKIT_LIBRARIES:%=$(BUILD)/%)

# A program that uses a sanitized library needs the sanitizer's runtime.
$(BUILD)/obj/host/tools/cc/link.o $(BUILD)/lint/host/tools/cc/%: \
    CPPFLAGS += -DSANITIZER_OPTION='"$(filter -fsanitize=%,$(CFLAGS))"'

$(BUILD)/simt-cc: $(call objects_of,$(call sources_in,host/tools/cc)) $(LIBRARY) | $(TOOLKIT)/include/simt/simt.cuh
	$(LINK)

$(TOOLKIT)/include/simt/simt.cuh: $(shell find frontend/source/cuda)
	@rm -rf $(TOOLKIT)/include && mkdir -p $(TOOLKIT)/include
	$(call announce,copy,$(TOOLKIT)/include)cp -Rp frontend/source/cuda/* $(TOOLKIT)/include && touch $@

# The links are relative, and lead to the same places once the folder is installed as lib/simt/cuda.
$(TOOLKIT)/bin/nvcc: mk/cc.mk | $(BUILD)/simt-cc
	@rm -rf $(TOOLKIT)/bin $(TOOLKIT)/lib64 && mkdir -p $(TOOLKIT)/bin $(TOOLKIT)/lib64/stubs
	@$(foreach library,$(TOOLKIT_LIBRARIES),for name in $(library) $(TOOLKIT_NAMES_$(library)); do \
	    ln -s ../../$(library) $(TOOLKIT)/lib64/$$name || exit; done;)
	@ln -s ../libcuda.so $(TOOLKIT)/lib64/stubs
	@echo 'INPUT(AS_NEEDED($(TOOLKIT_LIBRARIES)))' >$(TOOLKIT)/lib64/libsimt-all.a
	@for name in cudadevrt culibos nvToolsExt; do echo '!<arch>' >$(TOOLKIT)/lib64/lib$$name.a; done
	@echo 'INPUT(libsimt-cuda.so)' >$(TOOLKIT)/lib64/libcudart_static.a
	$(call announce,link,$(TOOLKIT))ln -s ../../simt-cc $(TOOLKIT)/bin/hipcc && ln -s ../../simt-cc $@
