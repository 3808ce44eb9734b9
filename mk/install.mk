# make install [PREFIX=DIR] [DESTDIR=DIR], make uninstall, and make deb.
# The programs find the rest from their own place, and links are relative, so an installed tree can be moved.
PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
VERSION := $(shell sed -n 's/.*SIMT_VERSION "\(.*\)"/\1/p' base/version.h)
WITH_VERSION := sed 's/@VERSION@/$(VERSION)/'
PROGRAM_NAMES := simt-run simt-view simt-lab simt-cc
# simt-view is built only where SDL2 is.
BUILT_PROGRAMS = $(wildcard $(PROGRAM_NAMES:%=$(BUILD)/%))

.PHONY: install install-built uninstall deb
install: all
	@$(MAKE) install-built

install-built: $(BUILT_PROGRAMS:$(BUILD)/%=$(BUILD)/man/%.1)
	install -d "$(ROOT)/include" "$(ROOT)/lib/pkgconfig" "$(ROOT)/share/man/man3"
	install -m 644 host/api/simt.h "$(ROOT)/include"
	install -m 644 $(SHARED_LIBRARY) "$(ROOT)/lib"
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(ROOT)/lib/libsimt.so"
	$(WITH_VERSION) packaging/simt.pc >"$(ROOT)/lib/pkgconfig/simt.pc"
	$(WITH_VERSION) packaging/simt.3 >"$(ROOT)/share/man/man3/simt.3"
	chmod 644 "$(ROOT)/lib/pkgconfig/simt.pc" "$(ROOT)/share/man/man3/simt.3"
	install -d "$(ROOT)/bin" "$(ROOT)/lib/simt" "$(ROOT)/share/man/man1" "$(ROOT)/share/bash-completion/completions"
	install $(BUILT_PROGRAMS) "$(ROOT)/bin"
	install -m 644 $(BUILD)/libsimt-icd.so $(TOOLKIT_FILES) "$(ROOT)/lib/simt"
	rm -rf "$(ROOT)/lib/simt/cuda"
	cp -RP $(TOOLKIT) "$(ROOT)/lib/simt"
	for name in nvcc hipcc; do ln -sf ../../../../bin/simt-cc "$(ROOT)/lib/simt/cuda/bin/$$name" || exit; done
	chmod -R u=rwX,go=rX "$(ROOT)/lib/simt/cuda"
	install -m 644 $^ "$(ROOT)/share/man/man1"
	for name in $(notdir $(BUILT_PROGRAMS)); do \
	    install -m 644 packaging/completion.bash "$(ROOT)/share/bash-completion/completions/$$name" || exit; done
	rm -rf "$(ROOT)/share/simt" "$(ROOT)/share/doc/simt"
	install -d "$(ROOT)/share/simt/gpus" "$(ROOT)/share/doc/simt/sim"
	cp -R kernels labs "$(ROOT)/share/simt"
	cp sim/gpus/*.ini sim/gpus/settings.h "$(ROOT)/share/simt/gpus"
	cp -R README.md CHANGELOG.md LICENSE docs "$(ROOT)/share/doc/simt"
	ln -s ../../simt/kernels ../../simt/labs "$(ROOT)/share/doc/simt"
	ln -s ../../../simt/gpus "$(ROOT)/share/doc/simt/sim"
	chmod -R u=rwX,go=rX "$(ROOT)/share/simt" "$(ROOT)/share/doc/simt"

uninstall:
	for name in $(PROGRAM_NAMES); do rm -f "$(ROOT)/bin/$$name" "$(ROOT)/share/man/man1/$$name.1" \
	    "$(ROOT)/share/bash-completion/completions/$$name"; done
	rm -f "$(ROOT)/include/simt.h" "$(ROOT)/lib/libsimt.so" "$(ROOT)/lib/$(notdir $(SHARED_LIBRARY))" \
	    "$(ROOT)/lib/pkgconfig/simt.pc" "$(ROOT)/share/man/man3/simt.3"
	rm -rf "$(ROOT)/lib/simt" "$(ROOT)/share/simt" "$(ROOT)/share/doc/simt"

$(BUILD)/man/%.1: $(BUILD)/% packaging/man-page.awk
	@mkdir -p $(@D)
	$(call announce,write,$@)$< --help | awk -v program=$* -v version=$(VERSION) -f packaging/man-page.awk >$@

deb: all
	rm -rf $(BUILD)/deb
	@$(MAKE) install-built PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/simt
	sh packaging/deb.sh $(BUILD) $(VERSION)

test-install: all
