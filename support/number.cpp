#include "support/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

static const char *skip_plus(const char *begin, const char *end)
{
    return end - begin > 1 && begin[0] == '+' && begin[1] != '-' ? begin + 1 : begin;
}

const char *number_parse_double(const char *begin, const char *end, double *value)
{
    auto [rest, status] = std::from_chars(skip_plus(begin, end), end, *value);
    /* Too small, which takes a negative exponent, is zero. Only too large is a fault. */
    if (status == std::errc::result_out_of_range)
        *value = std::find(begin + 1, rest, '-') != rest ? 0 : *begin == '-' ? -HUGE_VAL : HUGE_VAL;
    return status == std::errc::invalid_argument ? nullptr : rest;
}

const char *number_parse_float(const char *begin, const char *end, float *value)
{
    auto [rest, status] = std::from_chars(skip_plus(begin, end), end, *value);
    if (status == std::errc::result_out_of_range) {
        double wide = 0;
        number_parse_double(begin, end, &wide);
        *value = std::fabs(wide) < 1 ? static_cast<float>(wide) : INFINITY;
    }
    return status == std::errc::invalid_argument ? nullptr : rest;
}

const char *number_parse_integer(const char *begin, const char *end, int64_t *value)
{
    auto [rest, status] = std::from_chars(skip_plus(begin, end), end, *value);
    return status == std::errc() ? rest : nullptr;
}

char *number_format_float(char *text, float value)
{
    return std::to_chars(text, text + NUMBER_MAX_LENGTH, value).ptr;
}

char *number_format_integer(char *text, size_t value)
{
    return std::to_chars(text, text + NUMBER_MAX_LENGTH, value).ptr;
}
