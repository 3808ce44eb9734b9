# simt-run, the command-line program.
all: $(BUILD)/simt-run

$(BUILD)/simt-run: $(call objects_of,$(call sources_in,host/tools/run)) $(LIBRARY)
	$(LINK)
