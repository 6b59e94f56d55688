/* What `make fuzz` feeds. A target takes any bytes, and aborts if the engine breaks a promise. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    /* A NUL follows BYTES. Writes to the current folder, and executes nothing. */
    void (*feed)(const char *bytes, size_t length);
} FuzzTarget;

/* NULL if there is none. From then on, GLib's complaints about a call are fatal. */
const FuzzTarget *fuzz_target_choose(const char *name);
