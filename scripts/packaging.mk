# Installing, the Debian package, and the check that other compilers and processors take the code.
# Included by the Makefile.

DESCRIBE := $(OUT)/obj/describe
REFERENCE := man/man1/perfnote.1 man/man5/perfnote.5 bash-completion/completions/perfnote \
    zsh/site-functions/_perfnote
NOTEBOOKS := $(filter-out %/README.md,$(wildcard templates/starters/*.md notebooks/*.md))

.PHONY: install uninstall deb test-package test-portable

all: $(addprefix $(OUT)/share/,$(REFERENCE))

$(DESCRIBE): $(OUT)/obj/engine/cli/describe_main.o $(ARCHIVE)
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS)

$(addprefix $(OUT)/share/,$(REFERENCE)): scripts/reference/$$(@F) $(DESCRIBE) $(NOTEBOOKS)
	@mkdir -p $(@D)
	@$(DESCRIBE) $< $(basename $(notdir $(NOTEBOOKS))) >$@

install: all
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAM)
	install -D -t "$(DESTDIR)$(PREFIX)/libexec/perfnote" $(HELPERS)
	find notebooks subjects templates docs -type f \
	    -exec install -D -m 644 {} "$(DESTDIR)$(PREFIX)/share/perfnote/{}" \;
	set -e; for file in $(REFERENCE); do \
	    install -D -m 644 $(OUT)/share/$$file "$(DESTDIR)$(PREFIX)/share/$$file"; \
	done

uninstall:
	rm -rf $(foreach path,bin/perfnote libexec/perfnote $(addprefix share/,perfnote $(REFERENCE)), \
	    "$(DESTDIR)$(PREFIX)/$(path)")

deb: all
	@rm -rf $(OUT)/deb
	@$(MAKE) -s --no-print-directory install PREFIX=/usr DESTDIR=$(OUT)/deb/debian/perfnote
	@scripts/make-deb $(OUT)/deb $(VERSION) $(OUT)

# PERFNOTE names a place outside the checkout, so that root runs the tests as nobody.
test-package: deb
	@PERFNOTE_PACKAGE=$(OUT)/perfnote_$(VERSION)_$$(dpkg --print-architecture).deb \
	    PERFNOTE=/usr/bin/perfnote $(NODE_TEST) tests/package.test.js

# Compiles for arm64, with clang, whatever touches the processor or makes system calls by number. The libraries' headers
# are this machine's, which serve since both have 64-bit longs. `make lint` gives the rest to clang's warnings.
ARM64_SOURCES := $(sort $(wildcard engine/helpers/*.c) \
    $(shell grep -rlE --include='*.c' '__aarch64__|__x86_64__|SYS_|__asm__' engine subjects tests/subjects))
ARM64_OBJECTS := $(ARM64_SOURCES:%.c=$(OUT)/obj/arm64/%.o)

test-portable: $(ARM64_OBJECTS) test-package

$(OUT)/obj/arm64/%.o: %.c
	@mkdir -p $(@D)
	@clang --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include $(INCLUDES) \
	    -idirafter /usr/include/$$($(CC) -print-multiarch) $(DIALECT) $(if $(filter engine/%,$<),$(WARNINGS)) -Werror \
	    -MMD -MP -c -o $@ $<

-include $(wildcard $(ARM64_OBJECTS:.o=.d))
