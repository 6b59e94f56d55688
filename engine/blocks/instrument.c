#include "blocks/instrument.h"

/* The row NAME stands for the Instrument instrument_NAME. */
// clang-format off
#define INSTRUMENTS(ROW) \
    ROW(counters) \
    ROW(use) \
    ROW(link)
// clang-format on

#define DECLARATION(name) extern const Instrument instrument_##name;
#define ADDRESS(name) &instrument_##name,

INSTRUMENTS(DECLARATION)
const Instrument *const instruments[] = {INSTRUMENTS(ADDRESS) NULL};

const Option instrument_options[] = {
    {"use", OPTION_TRUTH, "whether to sample utilization, saturation and errors, and name the bottleneck",
     .unswept = true},
    {0},
};

bool instruments_stand_in(Outcome *outcome, GError **error) {
    for (const Instrument *const *each = instruments; *each; each++)
        if ((*each)->stand_in && !(*each)->stand_in(outcome, error))
            return false;
    return true;
}

bool instruments_present(const Outcome *outcome, Display *display, GError **error) {
    for (const Instrument *const *each = instruments; *each; each++)
        if ((*each)->present && !(*each)->present(outcome, display, error))
            return false;
    return true;
}
