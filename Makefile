# make [GCC=COMPILER] [BUILD=DIR] [SYSROOT=DIR] [CHECKED=1]. Each part's rules are in mk/.
# A checked build asserts the runtime's invariants and counts its clamps.

VERSION := 0.2.0
# Not from the environment, where other tools give these names other meanings.
GCC = gcc
CHECKED =
BUILD = build$(if $(filter 1,$(CHECKED)),/checked)
# Dependency files name their objects by path, so a directory must always be spelled one way.
override BUILD := $(shell realpath -m --relative-base=. '$(BUILD)')
SYSROOT ?=
JOBS ?= $(shell nproc)

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WERROR ?=
WARNINGS := -Wall -Wextra $(WERROR)
C_WARNINGS := $(WARNINGS) -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
PROJECT_CPPFLAGS := -I. -Iinclude -D_GNU_SOURCE -DPAPIINSTR_VERSION='"$(VERSION)"' -MMD -MP \
  $(if $(filter 1,$(CHECKED)),-DPI_CHECKED)

IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean

# common/ is compiled twice: here for the plugin and the command, which run on this machine, and
# in mk/runtime.mk for the machine that $(GCC) targets.
COMMON_SOURCES := $(wildcard common/*.c common/*/*.c)
HOST_COMMON := $(BUILD)/host/libcommon.a

$(BUILD)/host/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -fPIC -fvisibility=hidden $(PROJECT_CPPFLAGS) $(PART_CFLAGS) $(C_WARNINGS) \
	  $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(HOST_COMMON): $(COMMON_SOURCES:%.c=$(BUILD)/host/%.o)
	$(RM) $@
	$(AR) rcs $@ $^

# The other makefiles ask the compiler and pkg-config about packages as they are read, so goals that
# come with `deps` are left to a second make, which starts when the packages are there.
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
ifneq ($(filter deps,$(MAKECMDGOALS)),)
include mk/deps.mk
.PHONY: $(LATER_GOALS) after-deps
$(LATER_GOALS): after-deps ; @:
after-deps: deps
	@$(MAKE) $(IN_PARALLEL) $(LATER_GOALS)
else
include $(filter-out mk/deps.mk,$(sort $(wildcard mk/*.mk)))

clean:
	$(RM) -r $(BUILD)
endif

-include $(shell find $(BUILD)/host $(BUILD)/target $(BUILD)/plugin -name '*.d' 2>/dev/null)
