# make lint [FILES='path ...']: clang-format, clang-tidy, shellcheck, the type checks and the
# layers of mk/layers.txt.
# make format rewrites files.
#
# A test program that clang cannot parse (nested functions, for one) says so in a comment that
# starts with "GCC only:". It is formatted but not given to clang-tidy.

FILES ?= $(wildcard $(shell git ls-files --cached --others --exclude-standard))

LINT_CODE = $(filter %.c %.h %.cc %.cpp %.hh,$(FILES))
LINT_GCC_ONLY = $(shell grep -l '[/*] GCC only:' /dev/null $(filter testsuite/%,$(LINT_CODE)))
LINT_SOURCES = $(filter-out %.h %.hh $(LINT_GCC_ONLY),$(LINT_CODE))
LINT_SCRIPTS = $(shell grep -lE '^.(!/.*\b(ba)?sh$$| shellcheck shell=)' /dev/null \
  $(filter-out %.exp %.md $(LINT_CODE),$(FILES)))

system_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
TIDY_FLAGS = $(filter-out -MMD -MP,$(PROJECT_CPPFLAGS)) -Wall -Wextra \
  $(if $(filter %.c,$*),-std=gnu11,-std=gnu++20) -fopenmp -fexceptions
# Delayed parsing skips the templates that a file does not use, which are a quarter of the time.
tidy/plugin/%.cc: TIDY_FLAGS += -std=gnu++17 -fno-rtti -fno-openmp -fdelayed-template-parsing \
  -DPAPIINSTR_RUNTIME_PATH=__FILE__ -isystem $(shell $(GCC) -print-file-name=plugin)/include
tidy/cli/%: TIDY_FLAGS += $(CLI_CFLAGS)
tidy/testsuite/bench/%: TIDY_FLAGS += $(call system_includes,stb)
tidy/examples/dpdk/%: TIDY_FLAGS += $(call system_includes,libdpdk)
tidy/examples/mpi/% tidy/testsuite/%: TIDY_FLAGS += $(call system_includes,mpi-c)

.PHONY: lint format lint-format lint-layers lint-python lint-shell lint-tidy
lint:
	@$(MAKE) $(IN_PARALLEL) --keep-going --output-sync lint-format lint-layers lint-shell lint-tidy \
	  $(if $(filter %.js,$(FILES)),lint-page) $(if $(filter %.py,$(FILES)),lint-python)

format:
	clang-format -i $(LINT_CODE)

lint-format:
	@$(if $(LINT_CODE),clang-format --dry-run --Werror $(LINT_CODE))

lint-layers:
	@python3 testsuite/tools/check-layers.py mk/layers.txt $(FILES)

lint-python:
	@mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy $(wildcard testsuite/*/*.py)

lint-shell:
	@$(if $(LINT_SCRIPTS),shellcheck --external-sources $(LINT_SCRIPTS))

lint-tidy: $(if $(filter lint-tidy,$(MAKECMDGOALS)),$(addprefix tidy/,$(LINT_SOURCES)))

tidy/%:
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) -fno-caret-diagnostics
