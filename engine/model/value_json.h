/* Values as a record stores them. docs/records.md gives the format. */
#pragma once

#include "base/mask.h"
#include "model/archive.h"
#include "model/value.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Profiles and long text go into files of ARCHIVE. All text passes through MASK. */
json_t *value_to_json(const Value *value, Archive *archive, const Mask *mask);
/* Trusts nothing in JSON or ARCHIVE. */
Value *value_from_json(const json_t *json, Archive *archive, GError **error);

/* JSON has no NaN or infinity: they are null, "inf" and "-inf". */
json_t *number_to_json(double number);
double number_from_json(const json_t *json);
