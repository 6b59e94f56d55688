#include "cli/status.h"

#include "base/text.h"

#include <stdio.h>

Status status_worse(Status a, Status b) {
    return MAX(a, b);
}

void say_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = text_clean(line, -1);
    fprintf(stderr, "%s\n", clean);
}

Status say_error(const GError *error, Status status) {
    if (g_error_matches(error, PERFNOTE_ERROR, ERROR_LOCATED))
        say_line("%s", error->message);
    else
        say("%s", error->message);
    return status;
}

Status say_mistakes(Mistakes *mistakes, Status status) {
    const GPtrArray *messages = mistakes_messages(mistakes);
    for (size_t i = 0; i < messages->len; i++)
        say_line("%s", (const char *)messages->pdata[i]);
    return messages->len ? status : STATUS_WELL;
}
