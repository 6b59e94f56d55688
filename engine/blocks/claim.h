/* The verdict on one line of a check or an expect. */
#pragma once

#include "blocks/body_lines.h"

typedef enum {
    CLAIM_HOLDS,
    CLAIM_FAILS,
    CLAIM_INCONCLUSIVE,
    CLAIM_UNAVAILABLE,
    CLAIM_SKIPPED,
    CLAIM_VERDICTS
} ClaimVerdict;

extern const Kind kind_check, kind_expect;

ClaimVerdict claim_verdict(const Line *line);
/* "holds", "fails" and so on for a check, which is BINDING; "agrees" and "differs" for an expectation. */
const char *claim_word(ClaimVerdict verdict, bool binding);
/* Its operands and remarks as plain text, for a message. */
char *claim_evidence(const Line *line, const Scope *scope);
