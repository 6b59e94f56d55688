/* Memory for tables that are read at random. */
#pragma once

#include <stddef.h>

/* Zeroed, and in huge pages where it is large enough and the kernel has them. Free it with g_free. */
void *memory_table_new(size_t bytes);
/* As g_realloc, but in huge pages likewise. */
void *memory_table_grow(void *table, size_t bytes);
