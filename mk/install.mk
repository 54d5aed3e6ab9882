# make install [PREFIX=DIR] [DESTDIR=DIR], make uninstall and make deb. The work is in packaging/.

PREFIX ?= /usr/local
DESTDIR ?=
DEB_DIR ?= $(BUILD)

# Paths reach the recipes through the environment, where spaces and quotes need no care.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
PACKAGING_ENVIRONMENT = BUILD='$(BUILD)' GCC='$(GCC)' VERSION=$(VERSION)

.PHONY: install uninstall deb

# What is made here goes to a temporary directory, so that `sudo make install` leaves nothing of
# root's in $(BUILD). link_plugin quotes its arguments, hence the quotes that undo them.
install: all $(BUILD)/papiinstr
	@set -e; export GENERATED=$$(mktemp -d); trap 'rm -r "$$GENERATED"' EXIT; \
	$(call link_plugin,'"$$GENERATED"'/papiinstr.so,'"$$PREFIX"'/lib/libpapiinstr.so.1); \
	$(call link_loops,'"$$GENERATED"'/papiinstr-loops,'"$$GENERATED"'/papiinstr.so); \
	packaging/man-pages $(BUILD)/papiinstr $(VERSION) "$$GENERATED"; \
	$(PACKAGING_ENVIRONMENT) packaging/install add

uninstall:
	@packaging/install remove

deb: all
	$(RM) -r $(DEB_DIR)/deb-root
	$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(DEB_DIR)/deb-root
	$(PACKAGING_ENVIRONMENT) packaging/deb $(DEB_DIR)/deb-root

# For using the build directory in place.
all: $(BUILD)/papiinstr.pc

$(BUILD)/papiinstr.pc: packaging/papiinstr.pc.in Makefile
	@mkdir -p $(@D)
	packaging/fill $< VERSION=$(VERSION) bindir='$(abspath $(BUILD))' libdir='$(abspath $(BUILD))' \
	  includedir='$(CURDIR)/include' filterdir='$(CURDIR)/filters' \
	  plugin='$(abspath $(BUILD))/papiinstr.so' rpath='-Wl,-rpath,"$${libdir}"' >$@
