# The pkg-config file for using the build directory in place.

all: $(BUILD)/papiinstr.pc

$(BUILD)/papiinstr.pc: packaging/papiinstr.pc.in Makefile
	@mkdir -p $(@D)
	sed -e 's|@\(bin\|lib\)dir@|$(abspath $(BUILD))|' -e 's|@bindir@|$(abspath $(BUILD))|' \
	  -e 's|@libdir@|$(abspath $(BUILD))|' -e 's|@includedir@|$(CURDIR)/include|' \
	  -e 's|@filterdir@|$(CURDIR)/filters|' -e 's|@plugin@|$${libdir}/papiinstr.so|' \
	  -e 's|@VERSION@|$(VERSION)|' -e 's|@rpath@|-Wl,-rpath,$${libdir}|' $< >$@
