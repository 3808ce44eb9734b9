#   make bench-memory    a launch beside 100,000 allocations, in a list of them, and in one of 8 GiB
.PHONY: bench-memory
bench-memory: $(BUILD)/bench-allocations
	$<

$(BUILD)/bench-allocations: $(call objects_of,bench/memory/allocations.c) $(LIBRARY)
	$(LINK)
