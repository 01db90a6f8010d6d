#include "support/flag.h"

#include <glib.h>
#include <string.h>

/* The suffix moves the decimal point, which keeps every digit exact. */
bool flag_parse_count(const char *text, uint64_t *count)
{
    g_autoptr(GString) digits = g_string_new_len(text, (gssize)strspn(text, "0123456789"));
    const char *fraction = text + digits->len + (text[digits->len] == '.');
    size_t decimals = strspn(fraction, "0123456789");
    const char *suffix = fraction + decimals;
    size_t shift = !g_ascii_strcasecmp(suffix, "k") ? 3 : !g_ascii_strcasecmp(suffix, "M") ? 6 : 0;
    if (!digits->len || (*suffix && !shift) || decimals > shift)
        return false;
    for (size_t i = 0; i < shift; i++)
        g_string_append_c(digits, i < decimals ? fraction[i] : '0');
    guint64 value;
    if (!g_ascii_string_to_unsigned(digits->str, 10, 0, G_MAXUINT64, &value, NULL))
        return false;
    *count = value;
    return true;
}

bool flag_count(const char *flag, const char *text, size_t least, size_t most, size_t *count,
                struct error *error)
{
    uint64_t number;
    if (!flag_parse_count(text, &number) || number < least || number > most)
        return FAIL(error, "--%s takes a whole number from %zu to %zu, not '%s'", flag, least, most,
                    text);
    *count = number;
    return true;
}

bool flag_number(const char *flag, const char *text, const char *unit, double least, double most,
                 double *number, struct error *error)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return (end != text && (!*end || strcmp(end, unit) == 0) && *number >= least &&
            *number <= most) ||
           FAIL(error, "--%s takes a number from %g to %g, not '%s'", flag, least, most, text);
}

bool flag_choice(const char *flag, const char *text, const char *const *choices, size_t *index,
                 struct error *error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (g_ascii_strcasecmp(choices[*index], text) == 0)
            return true;
    g_autofree char *valid = g_strjoinv(", ", (char **)choices);
    return FAIL(error, "--%s takes one of %s, not '%s'", flag, valid, text);
}
