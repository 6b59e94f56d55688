#include "readers/figure.h"

#include <math.h>

double figure_parse(Slice word, Slice *rest) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE], *end = digits;
    size_t length = MIN(word.length, sizeof digits - 1);
    memcpy(digits, word.start, length);
    digits[length] = '\0';
    double number = g_ascii_isdigit(*digits) ? g_ascii_strtod(g_strdelimit(digits, ",", '.'), &end) : NAN;
    *rest = (Slice){word.start + (end - digits), word.length - (end - digits)};
    return number;
}

const char *valgrind_message(const char *line) {
    const char *close = g_str_has_prefix(line, "==") ? strstr(line + 2, "== ") : NULL;
    return close ? close + 2 + strspn(close + 2, " ") : NULL;
}

double valgrind_take_count(const char **text) {
    const char *at = *text;
    while (*at && !g_ascii_isdigit(*at))
        at += *at == '(' && (at[1] == '+' || at[1] == '-') ? strcspn(at, ")") : 1;
    double count = *at ? 0 : NAN;
    for (; g_ascii_isdigit(*at) || *at == ','; at++)
        count = *at == ',' ? count : count * 10 + (*at - '0');
    *text = at;
    return count;
}
