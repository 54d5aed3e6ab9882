# make torture [SAMPLE=N] [CSMITH=N] [SEED=N]: GCC's execute tests and programs from csmith, with
# every profile on.

SAMPLE ?=
CSMITH ?= $(or $(SAMPLE),200)
SEED ?= 1

.PHONY: torture
torture: all
	@BUILD='$(abspath $(BUILD))' GCC='$(GCC)' JOBS=$(JOBS) SEED=$(SEED) CSMITH=$(CSMITH) \
	  testsuite/tools/torture $(SAMPLE)
