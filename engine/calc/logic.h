/* And, or and not over the four verdicts. A side that settles the matter does so whatever the other is,
 * unless that is pending; otherwise unavailable outranks inconclusive. Lists are taken item by item. */
#pragma once

#include "model/value.h"

/* Passes what is unavailable, if it could stand for a truth. */
bool logic_require_truth(const Value *value, GError **error);

Value *logic_and(const Value *left, const Value *right, GError **error);
Value *logic_or(const Value *left, const Value *right, GError **error);
Value *logic_not(const Value *value, GError **error);

/* One verdict for a truth or a list of them. An empty list gives an unavailable value. */
Value *logic_all(const Value *value, GError **error);
Value *logic_any(const Value *value, GError **error);

/* The rows of a list of claims that hold. */
typedef struct {
    guint32 *rows;
    size_t count;
    Value *unjudged; /* a claim that is pending, or one that is unavailable if all are; otherwise NULL */
} Holding;

/* HOLDING must be cleared even if this fails. */
bool logic_holding(const Column *claims, Holding *holding, GError **error);
void holding_clear(Holding *holding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Holding, holding_clear)
