PROGRAM := ring
SOURCES := ring.c
PLUGIN_ARGS := filter=filter.txt
CPPFLAGS += $(shell pkg-config --cflags libdpdk)
LDLIBS += $(shell pkg-config --libs libdpdk)
# DPDK's options for running as any user, without huge pages, devices or files. Its two logical
# cores may run on any CPU that this process has.
CPUS = $(shell sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
ARGS = --no-huge --no-pci --no-telemetry --no-shconf -m 64 --log-level 'lib.*:error' \
  --lcores '(0,1)@($(CPUS))'

include ../example.mk
