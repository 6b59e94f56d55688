/* The names that an expression can use. */
#pragma once

#include "model/value.h"

typedef struct Scope Scope;

/* A name that is not here is sought in PARENT, which may be NULL and must outlive this scope. */
Scope *scope_new(const Scope *parent);
void scope_free(Scope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scope, scope_free)

/* Adds or replaces NAME, and takes VALUE. */
void scope_set(Scope *scope, const char *name, Value *value);
/* Borrowed, or NULL. */
const Value *scope_get(const Scope *scope, const char *name);
/* Like scope_get, and ERROR suggests a name if there is none. */
const Value *scope_find(const Scope *scope, const char *name, GError **error);
