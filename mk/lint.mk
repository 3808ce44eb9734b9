# make lint [FILES='a.c b.h folder']   formatting, the direction of includes, clang-tidy, ruff and mypy
# make format [FILES=...]              reformats in place
# Flags that a folder's headers need go in `$(BUILD)/lint/FOLDER/%: CPPFLAGS += ...`.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14
RUFF ?= ruff
MYPY ?= /usr/bin/mypy

FILES ?= $(wildcard base isa frontend sim host viz tests bench)
LINT_FILES := $(sort $(shell find $(FILES) -name '*.[ch]' -o -name '*.cc' -o -name '*.cuh' -o -name '*.cu'))
PYTHON_FILES := $(sort $(shell find $(FILES) -name '*.py'))
TIDY_MARKS := $(patsubst %,$(BUILD)/lint/%.tidy,$(filter %.c,$(LINT_FILES)))

.PHONY: lint lint-format lint-includes lint-python format
lint: $(if $(LINT_FILES),lint-format lint-includes) $(if $(PYTHON_FILES),lint-python) $(TIDY_MARKS)

lint-format:
	@$(CLANG_FORMAT) --dry-run -Werror $(LINT_FILES)

lint-includes:
	@awk -f mk/check-includes.awk $(LINT_FILES)

# One file at a time, since several share a name.
lint-python:
	@$(RUFF) check --quiet --no-cache --output-format concise --line-length 120 --select E,F,W,B,I $(PYTHON_FILES)
	@for file in $(PYTHON_FILES); do MYPYPATH=bench/kernels $(MYPY) --cache-dir $(BUILD)/lint/mypy --no-error-summary \
	    --disallow-untyped-defs --ignore-missing-imports $$file || exit; done

format:
	@$(CLANG_FORMAT) -i $(LINT_FILES)

# clang-tidy counts aloud the warnings that it hides in system headers, unless carets are off in its compiler.
$(BUILD)/lint/%.tidy: % .clang-tidy
	@mkdir -p $(@D)
	$(call announce,lint,$<)$(CLANG_TIDY) --quiet $< -- $(PROJECT_CFLAGS) $(CPPFLAGS) -fno-caret-diagnostics
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) -MM -MP -MT $@ -MF $@.d $<
	@touch $@

-include $(TIDY_MARKS:%=%.d)
