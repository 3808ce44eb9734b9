# The programs that tests/cudriver runs.
CUDRIVER_SOURCES := $(filter-out %.txt,$(wildcard tests/cudriver/programs/*))
cudriver_program = $(BUILD)/tests/cudriver-$(basename $(notdir $1))

define cudriver_rule
$(call cudriver_program,$1): $1 $(BUILD)/simt-cc | toolkit
	@mkdir -p $$(@D)
	$$(call announce,simt-cc,$$@)$(BUILD)/simt-cc $$< -o $$@ -lcuda -lnvrtc

test-cudriver: $(call cudriver_program,$1)
endef
$(foreach source,$(CUDRIVER_SOURCES),$(eval $(call cudriver_rule,$(source))))
test-cudriver: $(BUILD)/libsimt-icd.so

$(BUILD)/lint/tests/cudriver/programs/%: CPPFLAGS += -Ifrontend/source/cuda
