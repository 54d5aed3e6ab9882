# libpapiinstr.so and .a, for the machine that $(GCC) targets.

UNWRAPPED := runtime/process/unwrapped.c
EARLY_HEAP := runtime/base/early_heap.c
RUNTIME_SOURCES := $(filter-out $(UNWRAPPED) $(EARLY_HEAP),$(wildcard runtime/*/*.c \
  runtime/*/*/*.c)) $(COMMON_SOURCES)
# Those of PI_WRAPPED in runtime/process. papiinstr.pc has them too, for static programs, but for
# daemon: there it ends by our _exit, and --wrap would catch a variable of that name.
RUNTIME_WRAPPED := setuid seteuid setreuid setresuid execvpe daemon abort
RUNTIME_SONAME := libpapiinstr.so.1
TARGET_TRIPLE = $(shell $(GCC) -dumpmachine)
TARGET_OBJCOPY = $(shell $(GCC) -print-prog-name=objcopy)
TARGET_NM = $(shell $(GCC) -print-prog-name=nm)
TARGET_INCLUDES = $(if $(SYSROOT),$(addprefix -idirafter $(SYSROOT)/,usr/include \
  usr/include/$(TARGET_TRIPLE) include))

# Initial-exec TLS is one load, where the default model would be a call that may allocate.
# A stack protector in the probes would be paid for on every call, and vector loads of values that
# were just stored one by one would stall. Fortified and 64-bit names would lead past the
# runtime's own system calls.
TARGET_COMPILE = $(GCC) -std=c11 -fPIC -fvisibility=hidden -ftls-model=initial-exec \
  -ffunction-sections -fdata-sections $(PROJECT_CPPFLAGS) $(TARGET_INCLUDES) $(C_WARNINGS) \
  $(CPPFLAGS) $(CFLAGS) $(RUNTIME_CFLAGS) -fno-stack-protector -fno-tree-vectorize \
  -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -U_TIME_BITS -fno-lto

# See runtime/simulation/model.h. GCC would turn its loops into calls of the C library.
$(BUILD)/target/shared/runtime/simulation/%.o: TARGET_COMPILE += -mgeneral-regs-only \
  -fno-tree-loop-distribute-patterns -fno-sanitize=all

$(BUILD)/target/shared/runtime/base/private_heap.o: TARGET_COMPILE += -O2
$(BUILD)/target/static/runtime/base/strings.o: TARGET_COMPILE += -fno-builtin \
  -fno-tree-loop-distribute-patterns

# Code that the plugin carries. It runs wherever it is copied to, so no flag of the user's applies,
# and the link fails if it would need a library.
$(BUILD)/target/early_heap.bin: $(EARLY_HEAP) $(EARLY_HEAP:.c=.ld) \
  $(addprefix runtime/base/,private_heap.c private_heap.h modules.c modules.h strings.c)
	@mkdir -p $(@D)
	$(GCC) -std=c11 -Os -fPIE -fvisibility=hidden -ffreestanding -fno-stack-protector \
	  -fno-jump-tables -ffunction-sections -fdata-sections -I. -D_GNU_SOURCE -DPI_STATIC_RUNTIME \
	  -fno-tree-loop-distribute-patterns -U_FORTIFY_SOURCE $(C_WARNINGS) \
	  $(if $(filter aarch64%,$(TARGET_TRIPLE)),-mno-outline-atomics) -nostdlib -static -no-pie \
	  -Wl,--gc-sections,--build-id=none,-e,0 -T $(filter %.ld,$^) $(filter %.c,$^) -o $(@:.bin=.elf)
	$(TARGET_OBJCOPY) -O binary -j .text $(@:.bin=.elf) $@

$(BUILD)/target/shared/%.o: %.c
	@mkdir -p $(@D)
	$(TARGET_COMPILE) -c $< -o $@

$(BUILD)/target/static/%.o: %.c
	@mkdir -p $(@D)
	$(TARGET_COMPILE) -DPI_STATIC_RUNTIME -c $< -o $@

# -z now: lazy binding would run the dynamic linker inside probes and signal handlers.
# -z nodelete: the results must outlive the library that loaded us.
$(BUILD)/$(RUNTIME_SONAME): $(RUNTIME_SOURCES:%.c=$(BUILD)/target/shared/%.o) runtime/exports.map
	$(GCC) -shared -Wl,-soname,$(RUNTIME_SONAME),-z,now,-z,nodelete,-z,defs,--gc-sections \
	  -Wl,--version-script=runtime/exports.map $(RUNTIME_WRAPPED:%=-Xlinker --wrap=%) \
	  $(LDFLAGS) $(RUNTIME_CFLAGS) $(filter %.o,$^) -Wl,--as-needed -ldl -lpthread -o $@

$(BUILD)/libpapiinstr.so: $(BUILD)/$(RUNTIME_SONAME)
	ln -sf $(RUNTIME_SONAME) $@

# Only sources that ask differ between the two libraries. The archive is one object, so that its
# internal names can be made local and never meet the program's. Its replacements then get the names
# of what they replace.
STATIC_ONLY := $(shell grep -l PI_STATIC_RUNTIME $(RUNTIME_SOURCES))
STATIC_OBJECTS := $(STATIC_ONLY:%.c=$(BUILD)/target/static/%.o) \
  $(patsubst %.c,$(BUILD)/target/shared/%.o,$(filter-out $(STATIC_ONLY),$(RUNTIME_SOURCES)))

$(BUILD)/libpapiinstr.a: $(UNWRAPPED:%.c=$(BUILD)/target/shared/%.o) $(STATIC_OBJECTS)
	$(GCC) -r -nostdlib $(STATIC_OBJECTS) -o $(BUILD)/target/papiinstr.o
	$(TARGET_NM) -P $(BUILD)/target/papiinstr.o | \
	  sed -n 's/^\(pi_program_\(\w*\)\) W .*/\1 \2/p' >$(BUILD)/target/replaced.txt
	$(TARGET_OBJCOPY) --localize-hidden --redefine-syms=$(BUILD)/target/replaced.txt \
	  $(BUILD)/target/papiinstr.o
	$(RM) $@
	$(AR) rcs $@ $(BUILD)/target/papiinstr.o $<

.PHONY: runtime
runtime: $(BUILD)/libpapiinstr.so $(BUILD)/libpapiinstr.a
all: runtime
