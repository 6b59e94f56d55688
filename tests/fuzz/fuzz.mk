# `make fuzz` gives each of FUZZ to libFuzzer for SECONDS_EACH. Included by the Makefile; see README.md here.

FUZZ ?= notebook expression reader record submission html
SECONDS_EACH ?= 60
FUZZ_SANITIZERS := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

fuzz:
	@scripts/install-packages fuzz
	@$(SUBMAKE) all
	@$(SUBMAKE) CC=clang OUT=$(OUT)/fuzz CFLAGS='-O1 -gline-tables-only' SANITIZE='$(FUZZ_SANITIZERS)' $(OUT)/fuzz/fuzzer
	@tests/fuzz/run $(OUT) $(SECONDS_EACH) $(FUZZ)

$(OUT)/fuzzer: $(addprefix $(OUT)/obj/tests/fuzz/,driver.o targets.o) $(ARCHIVE)
	@$(CC) $(CFLAGS) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

$(OUT)/tests/findings_test: $(addprefix $(OUT)/obj/tests/,unit/findings_test.o fuzz/targets.o) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka
