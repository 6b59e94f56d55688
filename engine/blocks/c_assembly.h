/* A c block's `assembly`: the machine code of chosen functions. */
#pragma once

#include "blocks/display.h"
#include "blocks/execution.h"

/* Adds to RESULT's details the listing of each function in the program just built, or why it has none. */
void c_assembly_record(const Outcome *outcome, const Execution *execution, Result *result);
/* Fails if a function was not in the program. */
bool c_assembly_present(const Outcome *outcome, Display *display, GError **error);
