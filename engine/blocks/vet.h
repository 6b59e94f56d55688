/* Finds every mistake that can be found without running anything. */
#pragma once

#include "blocks/plan.h"

/* Evaluates all options and expressions against stand-ins. Mistakes in answers go to the plan's own list. */
void plan_vet(const Plan *plan, const Value *params, Mistakes *mistakes);
/* Finds the files that running needs and that are missing. A page can be made without them. */
void plan_vet_files(const Plan *plan, Mistakes *mistakes);
/* Finds the markers of solutions that lack a partner, in blocks of code and in the sources that they name. */
void plan_vet_solutions(const Plan *plan, Mistakes *mistakes);
