/* Options that name columns of the table in the option `data`. */
#pragma once

#include "blocks/evaluation.h"

/* Adds a mistake for each column that OPTION names and the table is sure to lack. */
void option_columns_check(Outcome *outcome, const char *option);
