# make fuzz [FUZZ_SECONDS=N]: builds and runs each libFuzzer harness in testsuite/fuzz/. A harness
# NAME.c is linked with common/ and may have a dictionary, NAME.dict.

FUZZ_SECONDS ?= 20
FUZZERS := $(basename $(notdir $(wildcard testsuite/fuzz/*.c)))

$(BUILD)/fuzz/%: testsuite/fuzz/%.c $(COMMON_SOURCES) $(wildcard common/*.h common/*/*.h)
	@mkdir -p $@.corpus
	clang -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  $(filter-out -MMD -MP,$(PROJECT_CPPFLAGS)) $(filter %.c,$^) -o $@

.PHONY: fuzz $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$<. -print_final_stats=1 \
	  -verbosity=0 $(addprefix -dict=,$(wildcard testsuite/fuzz/$*.dict)) $<.corpus
