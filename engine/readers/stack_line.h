/* The lines of perf script, parts of which the BPF tools imitate. Slices point into the line. */
#pragma once

#include "model/profile.h"
#include "readers/slice.h"

/* "name pid/tid [cpu] time: period event: rest". perf script -F can leave out any of them. */
typedef struct {
    Slice thread, event, rest; /* empty where absent */
    double period;
    bool has_time, has_period;
} SampleLine;

bool sample_line_parse(Slice line, SampleLine *sample);

/* "address symbol+offset (module)". */
typedef struct {
    Slice address, symbol, module; /* empty where absent */
} FrameLine;

/* False unless LINE starts with an address. */
bool frame_line_parse(Slice line, FrameLine *frame);
/* The same where the address is optional, and offsets may be decimal. */
FrameLine frame_line_of_bpf(Slice line);
/* Adds the frame to PROFILE. One without a symbol is named after its module, as "[libz.so.1]". */
uint32_t frame_line_intern(const FrameLine *frame, Profile *profile);
