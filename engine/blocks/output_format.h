/* The option `format`: a reader (readers/reader.h) makes a value of what a command printed. */
#pragma once

#include "blocks/evaluation.h"
#include "os/capture.h"

extern const Option output_format_options[];

/* Fails, with a place, if OUTCOME names a format that there is no reader for. */
bool output_format_check(const Outcome *outcome, GError **error);

/* What CAPTURE holds, in the format that OPTIONS name. ABOUT is as for reader_read. */
Value *output_format_read(const Value *options, Capture *capture, Value *about, GError **error);

/* Gives RECORD what one run printed: the fields of its format, if OPTIONS name one, and its metrics. Messages
 * follow the name of a command. */
bool output_read_run(const Value *options, Capture *capture, Value *record, GError **error);
