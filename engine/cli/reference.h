/* Rows of the program's tables in words, for `perfnote help` and the manual pages alike. */
#pragma once

#include "blocks/option.h"
#include "calc/function.h"

/* Its summary, with its choices and its default. */
char *reference_describe_option(const Option *option);
/* "share(profile, name, [missing])" */
char *reference_signature(const Function *function);
/* All that front matter may hold, one by one, and then NULL. */
const Option *reference_front_matter_option(size_t index);
