/* Prints a page to PDF with Chromium, which is given no way to the network. */
#pragma once

#include "model/store.h"

/* out/NAME.pdf. */
char *pdf_path(const Store *store);
/* Fails if there is no Chromium on PATH, or if a file that perfnote did not print is in the way. */
bool pdf_check_possible(const Store *store, GError **error);
/* Prints the store's page. After a failure there is no PDF, not even an earlier one. */
bool pdf_print(const Store *store, GError **error);
