# make check [TESTS='name.exp ...'] [JOBS=N]: the DejaGnu suite.

TESTS ?=

.PHONY: check
check: all
	@BUILD='$(abspath $(BUILD))' GCC='$(GCC)' JOBS=$(JOBS) testsuite/tools/run-suite $(TESTS)
