/* The values of a run, as others find them in its record without its notebook. */
#pragma once

#include "blocks/evaluation.h"

/* What RECORD, from record_read_whole, offers by name: the values of its blocks and its calculations. */
Value *named_values_of(const Record *record);
/* A Record's `derived`, from the evaluation of its run. */
Value *named_values_derive(const Evaluation *evaluation);
