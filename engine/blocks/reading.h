/* Shows what a reader (readers/reader.h) has read. */
#pragma once

#include "blocks/display.h"

/* ABOUT is the record that reader_read filled in. Trusts neither, since both may come from a record. */
bool display_reading(Display *display, const Value *value, const Value *about, GError **error);
/* Only the last part of that: what the reader guessed, left out or could not read. */
void display_reading_remarks(Display *display, const Value *about);
