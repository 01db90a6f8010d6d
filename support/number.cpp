#include "support/number.h"

#include <charconv>
#include <cmath>

static const char *skip_plus(const char *begin, const char *end)
{
    return end - begin > 1 && begin[0] == '+' && begin[1] != '-' ? begin + 1 : begin;
}

const char *number_parse_float(const char *begin, const char *end, float *value)
{
    begin = skip_plus(begin, end);
    auto [rest, status] = std::from_chars(begin, end, *value);
    if (status == std::errc::result_out_of_range) {
        /* Too small is zero, and only too large is a fault. */
        double wide = INFINITY;
        std::from_chars(begin, end, wide);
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
