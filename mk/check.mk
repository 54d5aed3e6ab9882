# make check [TESTS='name.exp ...'] [SKIP='name.exp ...'] [JOBS=N] [CHECKED=1]: the DejaGnu suite.

TESTS ?=
SKIP ?=

.PHONY: check
check: all
	@BUILD='$(abspath $(BUILD))' GCC='$(GCC)' JOBS=$(JOBS) CHECKED='$(CHECKED)' SKIP='$(SKIP)' \
	  testsuite/tools/run-suite $(TESTS:%='%')
