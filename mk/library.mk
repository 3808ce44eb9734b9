# libsimt.so, the public C API of host/api/simt.h. SIMT_ABI goes up when programs built before would break.
SIMT_ABI := 0
SHARED_LIBRARY := $(BUILD)/libsimt.so.$(SIMT_ABI)

all: $(BUILD)/libsimt.so

$(SHARED_LIBRARY): $(call objects_of,$(call sources_in,host/api/simt)) $(LIBRARY) host/api/simt/exports.map
	$(LINK) -shared -Wl,-soname,$(@F),--version-script=host/api/simt/exports.map,-Bsymbolic

$(BUILD)/libsimt.so: $(SHARED_LIBRARY)
	@ln -sf $(<F) $@
