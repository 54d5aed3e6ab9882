# make demo: profiles the packet pipeline example, and shows the report and the CSV behind it.

DEMO_RESULTS := $(abspath $(BUILD))/demo/papiinstr-out

.PHONY: demo
demo: all
	@$(MAKE) --no-print-directory -C examples/pipeline run \
	  BUILD='$(abspath $(BUILD))' OUT='$(abspath $(BUILD))/demo' GCC='$(GCC)'
	@echo; echo 'The same figures, as the program wrote them:'; echo
	cat '$(DEMO_RESULTS)'/*/functions.csv
