# `make setup` installs the Debian packages that are missing. No other goal installs anything.
GOALS_AFTER_SETUP := $(filter-out setup,$(MAKECMDGOALS))

BUILD_PACKAGES := gcc g++ libc6-dev pkgconf spirv-tools spirv-tools-dev? spirv-headers libsleef-dev libjansson-dev \
                  libxxhash-dev libdw-dev opencl-c-headers libvulkan-dev
CUDA_LIBRARY_PACKAGES := libopenblas-dev libfftw3-dev
COMPILER_PACKAGES := clang-LLVM llvm-LLVM llvm-spirv-LLVM glslang-tools libthrust-dev libcub-dev libcu++-dev
VIEWER_PACKAGES := libsdl2-dev libsdl2-ttf-dev libpng-dev fonts-inter fonts-jetbrains-mono
TEST_PACKAGES := check ocl-icd-opencl-dev pocl-opencl-icd libclc-LLVM libvulkan1 mesa-vulkan-drivers \
                 xvfb xauth xdotool cmake
FUZZ_PACKAGES := clang-14 libclang-rt-14-dev
LINT_PACKAGES := clang-format-14 clang-tidy-14 mypy python3-numpy

# The demo needs neither the viewer nor the tests' devices, which are most of the download.
PACKAGES := $(BUILD_PACKAGES) $(COMPILER_PACKAGES) \
            $(if $(filter-out demo,$(or $(GOALS_AFTER_SETUP),everything)),$(CUDA_LIBRARY_PACKAGES) $(VIEWER_PACKAGES) $(TEST_PACKAGES)) \
            $(if $(filter fuzz fuzz-%,$(GOALS_AFTER_SETUP)),$(FUZZ_PACKAGES)) \
            $(if $(filter lint,$(GOALS_AFTER_SETUP)),$(LINT_PACKAGES))

# The other goals go to a second make, which sees the new packages when it reads the makefiles.
.PHONY: setup $(GOALS_AFTER_SETUP)
setup:
	@sh mk/install-packages.sh '$(strip $(PACKAGES))'
	$(if $(GOALS_AFTER_SETUP),+@$(MAKE) $(GOALS_AFTER_SETUP))

ifneq ($(GOALS_AFTER_SETUP),)
$(GOALS_AFTER_SETUP): setup
	@:
endif
