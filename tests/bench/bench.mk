# `make bench` runs each notebook in this folder, and `make bench TOPIC=NAME` runs NAME.md. Each one gathers its
# results in a record called `figures`, which is printed. Included by the Makefile.

TOPIC ?= $(basename $(notdir $(wildcard tests/bench/*.md)))

.PHONY: bench

bench:
	@scripts/install-packages bench
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@set -e; export PATH="$(abspath $(dir $(PROGRAM))):$$PATH"; for topic in $(TOPIC); do \
	    perfnote run -o $(OUT)/bench tests/bench/$$topic.md; \
	    perfnote eval -o $(OUT)/bench tests/bench/$$topic.md figures; \
	done
