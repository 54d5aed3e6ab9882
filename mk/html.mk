# The style sheet and the script that `papiinstr html` puts in its page.

PAGE_BUILD := $(BUILD)/host/cli/html
PAGE_STYLES := $(addprefix cli/html/page/,theme.css frame.css grid.css detail.css charts.css flow.css)
# main.js runs the page, so it comes last. The others only declare things and read the data.
PAGE_SCRIPTS := $(sort $(filter-out %/main.js,$(wildcard cli/html/page/*.js))) cli/html/page/main.js

$(PAGE_BUILD)/page.css: $(PAGE_STYLES)
$(PAGE_BUILD)/page.js: $(PAGE_SCRIPTS)
$(PAGE_BUILD)/page.css $(PAGE_BUILD)/page.js:
	@mkdir -p $(@D)
	cat $^ >$@

$(PAGE_BUILD)/shell.o: $(PAGE_BUILD)/page.css $(PAGE_BUILD)/page.js
$(PAGE_BUILD)/shell.o: PART_CFLAGS += -Wa,-I$(PAGE_BUILD) -fno-lto

.PHONY: lint-page
lint-page:
	@clang-format --dry-run --Werror $(PAGE_SCRIPTS)
	@tsc --allowJs --checkJs --noEmit --strict --target es2022 $(PAGE_SCRIPTS)

tidy/testsuite/papiinstr.html/%: TIDY_FLAGS += $(CLI_CFLAGS)
