# The calls into SPIRV-Tools are C++, so that they can catch std::bad_alloc.
$(LIBRARY): $(BUILD)/obj/frontend/spirv/tools.o

$(BUILD)/obj/%.o: %.cc
	@mkdir -p $(@D)
	$(call announce,compile,$@)$(CC) -x c++ -std=c++11 $(filter-out -std=%,$(PROJECT_CFLAGS)) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
