# make check [TESTS='name.exp ...']: the DejaGnu suite.

TESTS ?=

.PHONY: check
check: all
	@mkdir -p $(BUILD)/testsuite
	cd $(BUILD)/testsuite && runtest --tool papiinstr --srcdir $(CURDIR)/testsuite \
	  BUILD=$(abspath $(BUILD)) GCC='$(GCC)' $(TESTS)
