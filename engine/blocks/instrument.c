#include "blocks/instrument.h"

const Instrument *const instruments[] = {NULL};

const Option instrument_options[] = {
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
