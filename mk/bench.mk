# make bench [ONLY='section or program ...'] [PAPI_PREFIX=DIR]: every figure of cost and accuracy,
# beside its peers and its floor, as Markdown.
# PAPI_PREFIX names another PAPI for the peers, on a CPU where the installed one counts nothing.

ONLY ?=
PAPI_PREFIX ?=

.PHONY: bench
bench: all
	@python3 -B testsuite/bench/bench.py --build '$(abspath $(BUILD))' --gcc '$(GCC)' \
	  $(if $(PAPI_PREFIX),--papi '$(PAPI_PREFIX)') $(ONLY)
