# Tests, linters and benchmarks. Included by the Makefile.
# `make test` does everything. Its parts install nothing: lint, test-unit, test-e2e, test-browser,
# test-portable, test-sanitized.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/tests/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(OUT)/obj/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
C_FILES := $(shell find $(wildcard engine subjects tests) -name '*.[ch]' -not -path 'tests/cases/*')
SCRIPTS := $(shell grep -rlE '^.!/usr/bin/env bash' .ci scripts templates tests)
E2E_TESTS ?= $(wildcard tests/e2e/*.test.js)
# These spend their time in the book's programs, which the sanitizers do not see.
OF_SUBJECTS := tests/e2e/book.test.js tests/e2e/servers.test.js
# These judge how a program spends its time, so nothing else may run beside them.
SOLITARY := tests/e2e/use.test.js tests/e2e/waits.test.js

SUBMAKE = $(MAKE) --no-print-directory
SANITIZED := OUT=$(OUT)/sanitized CFLAGS='-O1 -g' \
    SANITIZE='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
FILES_AT_ONCE ?= 1
NODE_TEST := node --test --test-reporter=spec --test-concurrency=$(FILES_AT_ONCE)

.PHONY: test test-in-foreground test-in-background test-programs test-unit test-e2e test-browser test-sanitized \
    lint lint-all lint-c lint-js lint-sh format

# Some tests measure, so what only keeps a processor busy goes on beside them at the lowest priority.
test:
	@scripts/install-packages test
	@$(SUBMAKE) -j$(JOBS) WERROR=-Werror test-programs
	@$(SUBMAKE) -j2 test-in-foreground test-in-background FILES_AT_ONCE=2 E2E_TESTS='$(filter-out $(SOLITARY),$(E2E_TESTS))'
	@$(SUBMAKE) test-e2e E2E_TESTS='$(SOLITARY)'
	@$(SUBMAKE) $(SANITIZED) test-e2e E2E_TESTS='$(SOLITARY)'

test-in-foreground:
	@$(SUBMAKE) -j1 test-unit test-e2e test-browser test-portable test-sanitized

test-in-background:
	@nice -n 19 $(SUBMAKE) -j$(JOBS) lint-all

test-programs: all $(UNIT_TESTS)

$(OUT)/tests/%: $(OUT)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(ARCHIVE) | $(HELPERS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

# Tests the installed program, from a folder that every user can read.
test-e2e: all
	@prefix=$$(mktemp -d) && trap 'rm -rf "$$prefix"' EXIT && chmod 755 "$$prefix" && \
	    (umask 022 && $(SUBMAKE) -s install DESTDIR= PREFIX="$$prefix") && \
	    PERFNOTE="$$prefix/bin/perfnote" PERFNOTE_SANITIZED=$(if $(SANITIZE),yes) $(NODE_TEST) $(E2E_TESTS)

test-browser: all
	@PERFNOTE=$(PROGRAM) $(NODE_TEST) $(wildcard tests/browser/*.test.js)

test-sanitized:
	@$(SUBMAKE) -j$(JOBS) $(SANITIZED) test-programs
	@$(SUBMAKE) -j1 $(SANITIZED) test-unit test-e2e E2E_TESTS='$(filter-out $(OF_SUBJECTS),$(E2E_TESTS))'

lint:
	@$(SUBMAKE) -j$(JOBS) lint-all

lint-all: lint-c lint-js lint-sh

$(OUT)/lint/%.tidy: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(DIALECT) $(INCLUDES) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet --checks='clang-diagnostic-*' $< -- $(DIALECT) $(INCLUDES) \
	    $(if $(filter engine/%,$<),$(WARNINGS),-w) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-c: $(patsubst %.c,$(OUT)/lint/%.tidy,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)

lint-js:
	node_modules/.bin/eslint .
	node_modules/.bin/tsc

lint-sh:
	shellcheck $(SCRIPTS)

format:
	@clang-format -i $(C_FILES)

-include $(wildcard $(patsubst %.c,$(OUT)/lint/%.tidy.d,$(filter %.c,$(C_FILES))))
