#include "support/columns.h"

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* This program sets no locale, so it is in that of a container or a cron job. */
static void text_beyond_ascii_is_aligned_in_the_c_locale(void **state)
{
    (void)state;
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    struct columns *columns = columns_create("name\t>size");
    columns_row(columns, "a ≤ é\t1");
    columns_row(columns, "骨\t22");
    columns_row(columns, "\377\t333");
    columns_print(columns, "", stream);
    fclose(stream);
    assert_string_equal(text, "name   size\n"
                              "a ≤ é     1\n"
                              "骨       22\n"
                              "\uFFFD       333\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_beyond_ascii_is_aligned_in_the_c_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
