/* Work on many items at once, in copies of this process. */
#pragma once

#include <glib.h>

/* Calls WORK(INDEX, DATA) for each INDEX below COUNT, on all processors, and returns the GBytes that it gave,
 * in order. Nothing else that WORK changes is seen here. An item is NULL if its work crashed or gave nothing.
 */
GPtrArray *workers_map(size_t count, GBytes *(*work)(size_t index, void *data), void *data, GError **error);
