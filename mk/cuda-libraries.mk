# cuBLAS, cuFFT and cuRAND. Each is a library of its own, so that a program loads OpenBLAS only if it needs it.
CUDA_LIBRARY_FOLDER := host/api/cuda/libraries

define cuda_library
$(BUILD)/libsimt-cu$1.so: $(call objects_of,$(call sources_in,$(CUDA_LIBRARY_FOLDER)/$1 $(CUDA_LIBRARY_FOLDER)/common)) \
                          $(LIBRARY) | $(BUILD)/libsimt-cuda.so
	$$(LINK) -shared -L$(BUILD) -lsimt-cuda $2 -lm -Wl,-soname,$$(@F),-rpath,'$$$$ORIGIN',--exclude-libs,ALL,-Bsymbolic,-z,defs
$(BUILD)/libsimt-cu$1.so: private LDLIBS :=
endef
$(eval $(call cuda_library,blas,-lopenblas))
# FFTW keeps its plans in globals, so we have a copy of our own beside any that the program uses.
$(eval $(call cuda_library,fft,-l:libfftw3.a))
$(eval $(call cuda_library,rand))

test-cudalibs: toolkit
