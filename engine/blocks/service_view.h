/* What a {service} shows: its log or what a reader made of it, what it used, and how it ended. */
#pragma once

#include "blocks/display.h"

bool service_present(const Outcome *outcome, Display *display, GError **error);
