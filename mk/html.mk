# The style sheet and the script that `papiinstr html` puts in its page.

PAGE_BUILD := $(BUILD)/host/cli/html
PAGE_SCRIPTS := $(wildcard cli/html/page/*.js)

$(PAGE_BUILD)/page.css: cli/html/page/page.css $(wildcard cli/html/page/*.css)
	esbuild $< --bundle --log-level=warning --outfile=$@

$(PAGE_BUILD)/page.js: cli/html/page/main.js $(PAGE_SCRIPTS)
	esbuild $< --bundle --log-level=warning --outfile=$@

$(PAGE_BUILD)/shell.o: $(PAGE_BUILD)/page.css $(PAGE_BUILD)/page.js
$(PAGE_BUILD)/shell.o: PART_CFLAGS += -Wa,-I$(PAGE_BUILD) -fno-lto

.PHONY: lint-page
lint-page:
	@clang-format --dry-run --Werror $(PAGE_SCRIPTS)
	@tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals --target es2022 $(PAGE_SCRIPTS)

tidy/testsuite/papiinstr.html/%: TIDY_FLAGS += $(CLI_CFLAGS)
