/* Found before the real cmocka.h, to mend an assertion that cannot fail: to cmocka 1.1, NaN and
 * infinity are equal to every number. */
#ifndef TESTS_HELPERS_CMOCKA_H
#define TESTS_HELPERS_CMOCKA_H

#include_next <cmocka.h>

#include <float.h>
#include <math.h>

static inline void assert_within(double a, double b, double epsilon, const char *file, int line)
{
    /* As in cmocka, two floats that are a rounding apart are equal. */
    double gap = fabs(a - b);
    if (a == b || (isfinite(gap) && (gap <= epsilon || gap <= fabs(a) * FLT_EPSILON)))
        return;
    print_error("%.9g is not within %g of %.9g\n", a, epsilon, b);
    _fail(file, line);
}

#undef assert_float_equal
#undef assert_double_equal
#define assert_float_equal(a, b, epsilon) assert_within(a, b, epsilon, __FILE__, __LINE__)
#define assert_double_equal assert_float_equal

#endif
