# simt-lab, the course's grader. It finds the labs beside itself.
all: $(BUILD)/simt-lab

$(BUILD)/simt-lab: $(call objects_of,$(call sources_in,host/tools/lab)) $(LIBRARY)
	@ln -sfnr labs $(BUILD)/labs
	$(LINK)

test-lab: $(BUILD)/simt-lab $(BUILD)/simt-run
