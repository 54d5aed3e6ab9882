# The instrumented program that `papiinstr selftest` runs, so that it needs no compiler. CFLAGS are
# left out: the loops' costs are known for these flags only.

# $(call link_loops,OUTPUT,PLUGIN)
link_loops = $(GCC) -std=c11 -O2 -fno-stack-protector -D_GNU_SOURCE $(C_WARNINGS) -fplugin='$(2)' \
  '-fplugin-arg-papiinstr-match=probed_*' -fplugin-arg-papiinstr-measure=every selftest/loops.c \
  $(LDFLAGS) -o '$(1)'

$(BUILD)/papiinstr-loops: selftest/loops.c $(PLUGIN)
	$(call link_loops,$@,$(abspath $(PLUGIN)))

all: $(BUILD)/papiinstr-loops
