/* What every unit test includes: cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>
#include <string.h>

/* cmocka's fail() would hide the engine's. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

#define assert_near(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        double got = (actual);                                                                               \
        if (!(fabs(got - (expected)) <= (tolerance)))                                                        \
            fail_msg("%s is %.9g, not within %g of %.9g", #actual, got, (double)(tolerance),                 \
                     (double)(expected));                                                                    \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *whole = (text);                                                                          \
        if (!whole || !strstr(whole, part))                                                                  \
            fail_msg("\"%s\" is not in \"%.2000s\"", part, whole ? whole : "(null)");                        \
    } while (0)

/* Compares a new string, and frees it. */
#define assert_new_string(actual, expected)                                                                  \
    do {                                                                                                     \
        g_autofree char *made = (actual);                                                                    \
        assert_string_equal(made, expected);                                                                 \
    } while (0)
