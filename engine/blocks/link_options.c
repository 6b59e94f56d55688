#include "blocks/link_options.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const Option link_shape_options[] = {
    {"delay", OPTION_QUANTITY, "the round trip", .unit = {.time = 1}, .most = 10},
    {"loss", OPTION_QUANTITY, "the chance that a packet is lost", .unit = {.style = STYLE_PERCENT},
     .most = 1},
    {"direction", OPTION_CHOICE, "which packets loss hits", "to_server",
     .choices = (const char *const[]){"to_server", "to_client", "both", NULL}},
    {"rate", OPTION_QUANTITY, "what each direction carries", .unit = {-1, 1, STYLE_BITS}, .least = 1000,
     .most = INFINITY},
    {"queue", OPTION_QUANTITY, "the bytes that may wait for the rate; by default, rate times delay",
     .unit = {0, 1, STYLE_BINARY}, .least = 1500, .most = 1 << 28},
    {"buffers", OPTION_QUANTITY, "the most that TCP's buffers grow to", "32 MiB",
     .unit = {0, 1, STYLE_BINARY}, .least = 4096, .most = 1 << 30},
    {"congestion", OPTION_TEXT, "TCP's congestion control, as cubic, bbr or reno", .fallback = "cubic"},
    {0},
};

bool link_options_are_bare(const Value *options) {
    return !value_get(options, "delay") && !value_get(options, "loss") && !value_get(options, "rate");
}

bool link_options_check(const Value *options, GError **error) {
    const char *congestion = value_get_text(options, "congestion");
    if (congestion &&
        (!text_is_identifier(congestion) || strlen(congestion) >= sizeof(LinkShape){0}.congestion))
        return fail(error, "\"%s\" cannot name a congestion control; try cubic, bbr or reno", congestion);
    return !value_get(options, "queue") || value_get(options, "rate") ||
           fail(error, "a queue forms only where there is a rate; give the link one");
}

static double number_or(const Value *options, const char *name, double usual) {
    return value_get(options, name) ? value_get_number(options, name) : usual;
}

LinkShape link_options_shape(const Value *options) {
    /* A shorter queue would drop part of a single burst of TCP, however idle the link. */
    enum { LEAST_USUAL_QUEUE_BYTES = 64 << 10 };
    const char *direction = value_get_text(options, "direction");
    double loss = number_or(options, "loss", 0);
    LinkShape shape = {.round_trip_s = number_or(options, "delay", 0),
                       .loss = {[HOST_CLIENT] = g_str_equal(direction, "to_client") ? 0 : loss,
                                [HOST_SERVER] = g_str_equal(direction, "to_server") ? 0 : loss},
                       .bytes_per_s = number_or(options, "rate", INFINITY),
                       .buffer_bytes = (int)value_get_number(options, "buffers")};
    shape.queue_bytes =
        number_or(options, "queue", fmax(shape.bytes_per_s * shape.round_trip_s, LEAST_USUAL_QUEUE_BYTES));
    g_strlcpy(shape.congestion, value_get_text(options, "congestion"), sizeof shape.congestion);
    return shape;
}
