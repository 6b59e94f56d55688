#include "blocks/skip.h"

#include <glib.h>
#include <string.h>

const char *skip_cause(const char *reason) {
    static const char passed_on[] = " was skipped: ";
    const char *last = g_strrstr(reason, passed_on);
    return last ? last + strlen(passed_on) : reason;
}

char *skip_brief(const char *reason) {
    const char *cause = skip_cause(reason);
    const char *remedy = cause == reason ? NULL : strstr(cause, "; ");
    return remedy ? g_strndup(reason, (size_t)(remedy - reason)) : g_strdup(reason);
}
