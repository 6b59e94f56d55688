/* Adds a remedy to the common ways in which a block fails. */
#pragma once

#include "blocks/execution.h"

char *failure_explain(const Outcome *outcome, const Execution *execution, const GError *error);
