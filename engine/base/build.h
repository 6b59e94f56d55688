/* What tells one build of the program from another. */
#pragma once

/* A hash of all its sources and templates, which the Makefile generates. Two builds that have one version
 * number may still make different pages. */
extern const char build_hash[];
