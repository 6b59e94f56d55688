/* How other kinds of block reach a {service}. */
#pragma once

#include "blocks/execution.h"
#include "net/service.h"

extern const Kind kind_service;

/* For a kind's compute: fails unless a service called NAME stands above. */
bool service_check_name(const Scope *scope, const char *name, GError **error);
/* The service called NAME. Fails unless it is running. Borrowed, until the next wait. */
Service *service_find(const Execution *execution, const char *name, GError **error);
/* Stops the service called NAME, if it is running, and completes its result. */
void service_conclude(const Execution *execution, const char *name);

/* Whether BLOCK's earlier result may be kept: not while a service runs whose output is to be read. If so, the
 * services that are running miss its work, and will give no totals. */
bool services_excuse_block(const Execution *execution, const Block *block);
