#include "profile/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <string.h>

/* Other dots stay: they are part of names in Go and in Rust's mangling. */
static const char *const clone_suffixes[] = {".cold",      ".constprop.",  ".isra.", ".part.",
                                             ".lto_priv.", ".localalias",  ".llvm.", ".__uniq.",
                                             "._omp_fn.",  ".specialized."};

char *demangle(const char *symbol) {
    g_autofree char *name = g_strdup(symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(clone_suffixes); i++) {
        char *suffix = strstr(name, clone_suffixes[i]);
        if (suffix && suffix > name && !g_ascii_isalpha(suffix[strlen(clone_suffixes[i])]))
            *suffix = '\0';
    }
    name[strcspn(name, "@")] = '\0';
    char *demangled = cplus_demangle(name, DMGL_AUTO);
    return demangled ? demangled : g_steal_pointer(&name);
}
