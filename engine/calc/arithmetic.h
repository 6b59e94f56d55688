/* Arithmetic that carries units, uncertainty and unavailability. */
#pragma once

#include "model/value.h"

/* OPERATION is one of + - * / ^. */
Value *arithmetic_apply(char operation, const Value *left, const Value *right, GError **error);
/* OPERATION is one of < <= > >= == !=. Gives a truth, or an unavailable value. */
Value *arithmetic_compare(const char *operation, const Value *left, const Value *right, GError **error);
Value *arithmetic_negate(const Value *value, GError **error);
