/* The first bytes of all the numbers come first, then their second bytes, and so on. Like numbers share
 * signs, exponents and trailing zeros, which then form runs that zlib's quickest strategy removes. */
#include "model/packed.h"

#include <string.h>
#include <zlib.h>

enum { BEST_DEFLATE_RATIO = 1032, LONG_PLANE = 1 << 16 };

/* Where under one byte in 16 equals its neighbour, a byte holds over four bits. Deflating would take most of
 * the time of a run, and not even halve them. */
static bool is_long_noise(const guint8 *plane, size_t count) {
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++)
        repeats += plane[i] == plane[i - 1];
    return count >= LONG_PLANE && repeats < count / 16;
}

char *numbers_pack(const double *numbers, size_t count) {
    size_t size = count * sizeof(double);
    g_autofree guint8 *planes = g_malloc(size);
    for (size_t i = 0; i < count; i++) {
        guint64 bits;
        memcpy(&bits, &numbers[i], sizeof bits);
#pragma GCC unroll 8
        for (size_t plane = 0; plane < sizeof bits; plane++)
            planes[plane * count + i] = bits >> 8 * plane;
    }
    z_stream stream = {0};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE);
    stream.avail_out = sizeof(double) * deflateBound(&stream, count);
    g_autofree guint8 *deflated = stream.next_out = g_malloc(stream.avail_out);
    for (size_t plane = 0; plane < sizeof(double); plane++) {
        guint8 *bytes = planes + plane * count;
        deflateParams(&stream, is_long_noise(bytes, count) ? Z_NO_COMPRESSION : Z_BEST_SPEED, Z_RLE);
        stream.next_in = bytes;
        stream.avail_in = count;
        deflate(&stream, plane + 1 < sizeof(double) ? Z_NO_FLUSH : Z_FINISH);
    }
    deflateEnd(&stream);
    return g_base64_encode(deflated, stream.total_out);
}

double *numbers_unpack(const char *text, size_t count, GError **error) {
    size_t deflated_size;
    g_autofree guint8 *deflated = g_base64_decode(text, &deflated_size);
    bool plausible =
        count && count <= MOST_PACKED_NUMBERS && count * sizeof(double) / BEST_DEFLATE_RATIO <= deflated_size;
    uLongf size = plausible ? count * sizeof(double) : 0;
    g_autofree guint8 *planes = g_malloc(size);
    if (!plausible || uncompress(planes, &size, deflated, deflated_size) != Z_OK ||
        size != count * sizeof(double)) {
        fail(error, "the file of a column is damaged");
        return NULL;
    }
    double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        guint64 bits = 0;
#pragma GCC unroll 8
        for (size_t plane = 0; plane < sizeof bits; plane++)
            bits |= (guint64)planes[plane * count + i] << 8 * plane;
        memcpy(&numbers[i], &bits, sizeof bits);
    }
    return numbers;
}
