# make deps [GOAL ...]: installs the Debian packages that the goals need; with no goal, all of them.

PACKAGE_LISTS := $(wildcard mk/packages/*.txt)
ifneq ($(LATER_GOALS),)
ifeq ($(filter-out all clean demo install uninstall,$(LATER_GOALS)),)
PACKAGE_LISTS := mk/packages/build.txt
else ifeq ($(LATER_GOALS),deb)
PACKAGE_LISTS := mk/packages/build.txt mk/packages/deb.txt
else ifeq ($(filter lint format fuzz,$(LATER_GOALS)),)
PACKAGE_LISTS := $(filter-out mk/packages/clang.txt,$(PACKAGE_LISTS))
endif
endif

ARM_PMU_RUN := testsuite/tools/arm-pmu-run

.PHONY: deps
deps:
	@awk 1 $(PACKAGE_LISTS) | mk/install-packages
	@echo gcc-$$(gcc -dumpversion)-plugin-dev | mk/install-packages
ifneq ($(filter check bench,$(or $(LATER_GOALS),check)),)
	@$(ARM_PMU_RUN) --sysroot >/dev/null 2>&1 || $(ARM_PMU_RUN) --setup || \
	  echo 'The emulated PMU could not be set up. Tests that need it will be UNSUPPORTED.' >&2
endif
