# The papiinstr command. It runs on this machine, so a cross build leaves it out.

CLI_PACKAGES := glib-2.0 libelf json-c libcgraph libgvc muparser ncursesw
CLI_LIBS := -lcsv -liberty -lm
CLI_SOURCES := $(wildcard cli/*.c cli/*/*.c)
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/host/%.o)
CLI_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(CLI_PACKAGES)))

$(CLI_OBJECTS): PART_CFLAGS = $(CLI_CFLAGS)

$(BUILD)/papiinstr: $(CLI_OBJECTS) $(HOST_COMMON)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed $^ $(CLI_LIBS) \
	  $(shell pkg-config --libs $(CLI_PACKAGES)) -o $@

cpu_of = $(firstword $(subst -, ,$(shell $(1) -dumpmachine)))
ifeq ($(call cpu_of,$(GCC)),$(call cpu_of,$(CC)))
all: $(BUILD)/papiinstr
endif
