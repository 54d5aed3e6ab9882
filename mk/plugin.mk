# The plugin: built by this machine's $(CXX) against the headers of $(GCC).

OBJCOPY ?= objcopy
PLUGIN := $(BUILD)/papiinstr.so
RUNTIME_PATH ?= $(abspath $(BUILD))/libpapiinstr.so.1
GCC_PLUGIN_INCLUDE := $(shell $(GCC) -print-file-name=plugin)/include

PLUGIN_SOURCES := $(filter-out plugin/runtime_path.cc,$(wildcard plugin/*.cc plugin/*/*.cc))
PLUGIN_OBJECTS := $(PLUGIN_SOURCES:%.cc=$(BUILD)/%.o) \
  $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard plugin/plan/*.c))
PLUGIN_HEADER := $(BUILD)/plugin/precompiled/gcc.h
PLUGIN_CODE := $(BUILD)/plugin/weakened.o
PLUGIN_FLAGS = -std=gnu++17 -fPIC -fno-rtti -fno-exceptions -fvisibility=hidden \
  -isystem $(GCC_PLUGIN_INCLUDE) $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS)

.PHONY: plugin
plugin: $(PLUGIN)
all: plugin

$(GCC_PLUGIN_INCLUDE)/gcc-plugin.h:
	$(error $(GCC) has no plugin headers; on Debian they are in gcc-VERSION-plugin-dev)

# GCC's headers take longer to parse than any of our files takes to compile.
$(PLUGIN_HEADER).gch: plugin/gcc.h $(GCC_PLUGIN_INCLUDE)/gcc-plugin.h
	@mkdir -p $(@D)
	echo '#include "plugin/gcc.h"' >$(PLUGIN_HEADER)
	$(CXX) $(PROJECT_CPPFLAGS) $(PLUGIN_FLAGS) -x c++-header $(PLUGIN_HEADER) -o $@

$(BUILD)/plugin/%.o: plugin/%.cc $(PLUGIN_HEADER).gch
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_CPPFLAGS) $(PLUGIN_FLAGS) -include $(PLUGIN_HEADER) -c $< -o $@

$(BUILD)/plugin/heap_code.o: plugin/heap_code.cc $(BUILD)/target/early_heap.bin
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_CPPFLAGS) $(PLUGIN_FLAGS) -fno-lto -Wa,-I$(BUILD)/target -c $< -o $@

# With weak references the plugin loads into any GCC, and can say that it is the wrong one.
$(PLUGIN_CODE): $(PLUGIN_OBJECTS) $(HOST_COMMON)
	$(CXX) -r -nostdlib $^ -o $@
	$(OBJCOPY) --weaken $@

# $(call link_plugin,OUTPUT,PATH OF THE RUNTIME); needs $(PLUGIN_CODE).
link_plugin = $(CXX) -I. $(PLUGIN_FLAGS) -DPAPIINSTR_RUNTIME_PATH='"$(2)"' -shared \
  -Wl,--no-as-needed $(LDFLAGS) plugin/runtime_path.cc $(PLUGIN_CODE) -o '$(1)'

$(PLUGIN): $(PLUGIN_CODE) plugin/runtime_path.cc plugin/runtime_path.h
	$(call link_plugin,$@,$(RUNTIME_PATH))
