# Everything that is generated goes into out/. CC, CFLAGS, LDFLAGS, PREFIX and DESTDIR are honoured.

VERSION := 0.1.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
OUT ?= out
JOBS := $(shell nproc)

LIBRARIES := glib-2.0 jansson yaml-0.1 libxml-2.0 libcmark-gfm libdw libelf libxxhash zlib cminpack libmicrohttpd
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes -Wmissing-prototypes \
    -Wno-missing-field-initializers
# GLib warns of anything newer than Ubuntu 22.04's, and of nothing that was deprecated since.
DIALECT := -std=gnu17 -D_GNU_SOURCE -Iengine -DPERFNOTE_VERSION='"$(VERSION)"' \
    -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
# Each is asked of pkg-config once, and only when needed: `make demo` may first have to install it.
INCLUDES = $(eval INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(INCLUDES)
LIBS = $(eval LIBS := $(shell pkg-config --libs $(LIBRARIES)) -lcmark-gfm-extensions -lcsv -lhttp_parser -liberty -lm -pthread)$(LIBS)
COMPILE = $(CC) $(DIALECT) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP

PROGRAM := $(OUT)/bin/perfnote
ARCHIVE := $(OUT)/obj/engine.a
PRELOADS := heap locks timer
HELPERS := $(addprefix $(OUT)/libexec/perfnote/,launcher generator examiner preview-server relay $(PRELOADS:=.so))
SHARED := $(addprefix $(OUT)/share/perfnote/,notebooks subjects templates)
TEMPLATES := $(wildcard templates/*.*)
SOURCES := $(filter-out engine/helpers/% engine/%main.c,$(wildcard engine/*/*.c))
OBJECTS := $(SOURCES:%.c=$(OUT)/obj/%.o) $(OUT)/obj/templates.o $(OUT)/obj/build_hash.o

.PHONY: all demo book install uninstall clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM) $(HELPERS) $(SHARED)

# $(OUT) is laid out as an installation is, so the program finds the book and the starters in one way.
$(SHARED):
	@mkdir -p $(@D)
	@ln -sfnr $(@F) $@

$(PROGRAM): $(OUT)/obj/engine/cli/main.o $(ARCHIVE)
$(OUT)/libexec/perfnote/generator: $(OUT)/obj/engine/net/generator_main.o $(ARCHIVE)
$(OUT)/libexec/perfnote/examiner: $(OUT)/obj/engine/course/rerun_main.o $(ARCHIVE)
$(OUT)/libexec/perfnote/preview-server: $(OUT)/obj/engine/preview/server_main.o
$(PROGRAM) $(addprefix $(OUT)/libexec/perfnote/,generator examiner preview-server):
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBS)

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(OUT)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) $(SANITIZE) $(INCLUDES) -c -o $@ $<

$(OUT)/obj/templates.o: scripts/embed-templates $(TEMPLATES)
	@mkdir -p $(@D)
	scripts/embed-templates $(TEMPLATES) >$(@:.o=.c)
	@$(COMPILE) $(INCLUDES) -c -o $@ $(@:.o=.c)

$(OUT)/obj/build_hash.o: $(sort $(wildcard engine/*/*.[ch]) $(TEMPLATES))
	@mkdir -p $(@D)
	@printf 'const char build_hash[] = "%.32s";' "$$(cat $^ | sha256sum)" | $(CC) $(CFLAGS) -c -o $@ -xc -

# Static, so that it forks fast, stays small, and ignores an LD_PRELOAD that is meant for the subject.
$(OUT)/libexec/perfnote/launcher: engine/helpers/launcher.c
	@mkdir -p $(@D) $(OUT)/obj/engine/helpers
	@echo "cc $<"
	@$(COMPILE) -MF $(OUT)/obj/engine/helpers/launcher.d -static -o $@ $<

$(OUT)/libexec/perfnote/relay: $(wildcard engine/helpers/relay* engine/helpers/*.h)
	@mkdir -p $(@D)
	@echo "cc $@"
	@$(filter-out -MMD -MP,$(COMPILE)) $(LDFLAGS) -o $@ $(filter %.c,$^)

# NAME.so is made of helpers/NAME*.c and helpers/preload*.c. It is bound at once, so that no signal handler
# enters the dynamic loader, and keeps its unwinder to itself.
.SECONDEXPANSION:
$(OUT)/libexec/perfnote/%.so: $$(wildcard engine/helpers/$$**.c engine/helpers/preload*.c engine/helpers/*.h)
	@mkdir -p $(@D)
	@echo "cc $@"
	@$(filter-out -MMD -MP,$(COMPILE)) -shared -fPIC -fvisibility=hidden -fasynchronous-unwind-tables \
	    -static-libgcc -Wl,-z,now,-z,defs,--exclude-libs,ALL $(LDFLAGS) -o $@ $(filter %.c,$^)

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@$(PROGRAM) run --solutions -o $(OUT) notebooks/01-cpu-profiling.md

# The chapters skip what they lack, so a user who may not install their tools still gets the book.
book:
	@scripts/install-packages build
	@scripts/install-packages book || echo "Going on without them: each page says what it skipped." >&2
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@$(PROGRAM) run --solutions -o $(OUT)/book notebooks

# Pages and records stay.
clean:
	rm -rf $(addprefix $(OUT)/,bin libexec share obj tests sanitized lint deb fuzz/obj fuzz/fuzzer)

include scripts/packaging.mk tests/tests.mk tests/bench/bench.mk tests/fuzz/fuzz.mk
-include $(wildcard $(OUT)/obj/*/*/*.d)
