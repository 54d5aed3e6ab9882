# make torture [SAMPLE=N] [SEED=N]: GCC's execute tests, with every profile on.

SAMPLE ?=
SEED ?= 1

.PHONY: torture
torture: all
	@BUILD='$(abspath $(BUILD))' GCC='$(GCC)' JOBS=$(JOBS) SEED=$(SEED) testsuite/tools/torture $(SAMPLE)
