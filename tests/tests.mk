# Tests, linters and benchmarks. Included by the Makefile.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/tests/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(OUT)/obj/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
C_FILES := $(shell find engine subjects tests -name '*.[ch]' -not -path 'tests/cases/*')
SCRIPTS := $(shell grep -rlE '^.!/usr/bin/env bash' .ci scripts tests)

.PHONY: test test-unit lint lint-c format bench

$(OUT)/tests/%: $(OUT)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(ARCHIVE) | $(HELPERS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

$(OUT)/lint/%.tidy: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(DIALECT) $(INCLUDES) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-c: $(patsubst %.c,$(OUT)/lint/%.tidy,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)

format:
	@clang-format -i $(C_FILES)
