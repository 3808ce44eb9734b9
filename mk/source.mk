# These headers are built into the program, where compiler caches do not see them.
CUDA_HEADERS := $(sort $(shell cd frontend/source/cuda && find * -type f))
$(call objects_of,frontend/source/cuda_headers.c): $(shell find frontend/source/cuda)
$(call objects_of,frontend/source/cuda_headers.c) $(BUILD)/lint/frontend/source/cuda_headers.c.tidy: \
    CPPFLAGS += -DCUDA_HEADERS='$(foreach path,$(CUDA_HEADERS),X($(subst .,_,$(subst /,__,$(path))),"$(path)"))'
$(call objects_of,frontend/source/opencl.c): frontend/source/opencl_prelude.h
$(call objects_of,frontend/source/cuda_headers.c frontend/source/opencl.c): export CCACHE_DISABLE := 1

# The cache cannot see into the code that rewrites LLVM's modules, so its key holds a checksum of that code.
LLVM_REWRITERS := $(sort $(wildcard frontend/source/llvm_ir/*.[ch]))
$(call objects_of,frontend/source/llvm_ir/legalize.c): $(LLVM_REWRITERS)
$(call objects_of,frontend/source/llvm_ir/legalize.c) $(BUILD)/lint/frontend/source/llvm_ir/%: \
    CPPFLAGS += -DLLVM_REWRITE_VERSION='"$(shell cat $(LLVM_REWRITERS) | cksum)"'
