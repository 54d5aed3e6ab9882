# What the examples share. `make` builds one, `make run` also runs it and shows the results, and
# everything that is written goes under OUT.
#
# An example's Makefile sets these and then includes this file:
#   PROGRAM      the executable's name
#   SOURCES      its C or C++ files
#   PLUGIN_ARGS  plugin arguments, such as filter=rules.txt; without any the plugin is not loaded
#   SIMULATE     yes, for misses from a model of the caches in place of times and hardware events
#   EVENTS       PAPIINSTR_EVENTS, if not the default
#   LAUNCHER     what goes before the program on the command line; ARGS is what goes after it
#   SHOW         the command that presents the results
# To link with the runtime, add $(PAPIINSTR_CFLAGS) to CPPFLAGS and $(PAPIINSTR_LIBS) to LDLIBS.

# In papiinstr's source tree the examples use its build directory; elsewhere, the installed copy.
TREE := $(dir $(lastword $(MAKEFILE_LIST)))..
BUILD ?= $(if $(wildcard $(TREE)/mk/install.mk),$(TREE)/build)
PKG_CONFIG := $(if $(BUILD),PKG_CONFIG_PATH='$(BUILD)' )pkg-config
papiinstr_config = $(or $(shell $(PKG_CONFIG) $(1) papiinstr),\
  $(error papiinstr was not found: run make at the top of its tree, or set PKG_CONFIG_PATH))

PAPIINSTR = '$(call papiinstr_config,--variable=bindir)/papiinstr'
PAPIINSTR_PLUGIN = '$(call papiinstr_config,--variable=plugin)'
PAPIINSTR_FILTERS = $(call papiinstr_config,--variable=filterdir)
PAPIINSTR_CFLAGS = $(call papiinstr_config,--cflags)
PAPIINSTR_LIBS = $(call papiinstr_config,--libs)
SIMULATES = $(filter yes,$(SIMULATE))
PLUGIN_FLAGS = $(if $(PLUGIN_ARGS),-fplugin=$(PAPIINSTR_PLUGIN) \
  $(addprefix -fplugin-arg-papiinstr-,$(PLUGIN_ARGS) $(if $(SIMULATES),simulate)))

GCC ?= gcc
COMPILER = $(if $(filter %.cc %.cpp,$(SOURCES)),$(patsubst %gcc,%g++,$(subst gcc-,g++-,$(GCC))),$(GCC))
CFLAGS ?= -O2 -g -Wall -Wextra
OUT ?= build
RESULTS = $(OUT)/papiinstr-out
SHOW ?= $(PAPIINSTR) report $(RESULTS)
PAPIINSTR_EVENTS ?= $(EVENTS)

.DEFAULT_GOAL := $(OUT)/$(PROGRAM)
.DELETE_ON_ERROR:
# The program is always built anew, since the plugin or its arguments may have changed.
.PHONY: run clean $(OUT)/$(PROGRAM)

$(OUT)/$(PROGRAM): | $(OUT)
	$(COMPILER) $(CPPFLAGS) $(CFLAGS) $(PLUGIN_FLAGS) $(SOURCES) -o $@ $(LDFLAGS) $(LDLIBS)

$(OUT):
	mkdir -p $@

run: $(OUT)/$(PROGRAM)
	@$(RM) -r $(RESULTS)
	$(strip $(if $(PAPIINSTR_EVENTS),PAPIINSTR_EVENTS=$(PAPIINSTR_EVENTS)) PAPIINSTR_DIR=$(RESULTS) \
	  $(LAUNCHER) $< $(ARGS))
	$(SHOW)

clean:
	$(RM) -r $(RESULTS) $(OUT)/$(PROGRAM) $(OUT)/*.so
