# The OpenCL platform.
ICD := $(BUILD)/libsimt-icd.so
ICD_OBJECTS := $(call objects_of,$(call sources_in,host/api/opencl))

all: $(ICD)

# -Bsymbolic keeps our own calls from going to the loader's functions of the same names.
# It is never unloaded, since its worker threads and fork handlers outlast any dlclose.
$(ICD): $(ICD_OBJECTS) $(BUILD)/obj/icd_build_id.o $(LIBRARY) host/api/opencl/exports.map
	$(LINK) -shared -Wl,--version-script=host/api/opencl/exports.map,-Bsymbolic,-z,nodelete

$(BUILD)/obj/icd_build_id.o: $(ICD_OBJECTS) $(LIBRARY)
	@echo "const char icd_build_id[] = \"$$(cat $^ | cksum | cut -d' ' -f1)\";" | $(CC) -fPIC -x c -c - -o $@

$(BUILD)/tests/icd $(BUILD)/tests/icd-client: LDLIBS += -lOpenCL
$(BUILD)/tests/icd-client: $(call objects_of,tests/icd/client/client.c)
	@mkdir -p $(@D)
	$(LINK)
test-icd: $(ICD) $(BUILD)/tests/icd-client
