#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <unistd.h>

#include "harness/survey/hosts.h"

/* The hosts as "login|name|label|price;...", or the error. */
static char *describe(const char *list)
{
    struct error error;
    g_autoptr(GArray) hosts = hosts_parse(list, &error);
    GString *text = g_string_new(hosts ? "" : error.message);
    for (guint i = 0; hosts && i < hosts->len; i++) {
        const struct host *host = &g_array_index(hosts, struct host, i);
        g_string_append_printf(text, "%s|%s|%s|%g;", host->login, host->name, host->label,
                               host->price);
    }
    return g_string_free(text, FALSE);
}

static char *describe_file(const char *contents)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(file, contents, strlen(contents)), strlen(contents));
    close(file);
    char *text = describe(path);
    unlink(path);
    return text;
}

static void assert_mentions(char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in: %s", part, text);
    g_free(text);
}

static void a_list_takes_users_ports_and_this_machine(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = describe("a.example, me@b:2222,4/c,:,");
    assert_string_equal(text, "a.example|a.example||0;me@b:2222|b_2222||0;c|c||0;:|local||0;");
}

static void a_file_reads_the_same_however_it_was_saved(G_GNUC_UNUSED void **state)
{
    const char *files[] = {
        "a,\"big, fast\",0.17\nb,small\n",
        "\xef\xbb\xbfHost,Label,Price\r\na,\"big, fast\",0.17\r\nb,small,\r\n,,\r\n",
        "host,label,price_per_hour\ra , \"big, fast\" , $0.17\r\rb,small",
        "sep=;\nhostname;label;hourly price\na;big, fast;0,17 \xe2\x82\xac\nb;small;\n",
        "Our machines\n\nprice\tnotes\tnode\tlabel\n.17\tx\ta\tbig, fast\n\t\tb\tsmall\n",
        "a,\"big, fast\",0.17E+00\nb,small\n",
        "# spare, for now\na,\"big, fast\",1.7E-01\n# c,gone\nb,small\n",
        "cost centre,host,label,Price ($/h)\n4711,a,\"big, fast\",0.17\n4712,b,small\n",
        "Fleet\n#host,price per month,label,cost per hour\na,120,\"big, fast\",0.17\nb,,small\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *text = describe_file(files[i]);
        assert_string_equal(text, "a|a|big, fast|0.17;b|b|small|0;");
    }
}

static void no_header_or_total_becomes_a_host(G_GNUC_UNUSED void **state)
{
    const char *files[] = {
        "Hostname,Instance type\na,big\n",
        "Fleet\nHost,Type\na,big\n",
        "Server,Type\na,big\n",
        "Box,Label\na,big\n",
        "host,label,price\na,big,1\nTotal,,1\n",
        "a,big,1\nSUM:,,1\n",
        "host,label\na,big\nhost,label\nb,small\n",
        "a\nnode\nb\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_mentions(describe_file(files[i]), "looks like a header or a total");
}

static void machines_may_have_such_names(G_GNUC_UNUSED void **state)
{
    assert_mentions(describe_file("host,label\nnode,low-cost\nme@total,x\n"),
                    "node|node|low-cost|0;me@total|total|x|0;");
    assert_mentions(describe("node,total"), "node|node||0;total|total||0;");
    g_autofree char *text = describe_file("# nodes\nOur machines\nHost name,\nnode\n");
    assert_string_equal(text, "node|node||0;");
}

static void a_column_that_may_be_the_price_is_not_guessed(G_GNUC_UNUSED void **state)
{
    assert_mentions(describe_file("host,label,cost centre\na,x,4711\n"), "column 'cost centre'");
    assert_mentions(describe_file("host,cost,price\na,1,2\n"), "'cost' and 'price' mean the same");
}

static void what_is_unclear_is_refused_with_its_row(G_GNUC_UNUSED void **state)
{
    assert_mentions(describe_file("a;x;1,250\n"), "row 'a,x,1,250': the price '1,250' is unclear");
    assert_mentions(describe_file("a,x,0,17\n"), "'17' is past the last column");
    assert_mentions(describe_file("a,x,-1\n"), "unclear");
    assert_mentions(describe_file("a,x\nb,\"y\n"), "row 2 has a stray quotation mark");
    assert_mentions(describe_file("a,caf\xe9\n"), "UTF-8");
    assert_mentions(describe_file("host,label\n"), "names no host");
    assert_mentions(describe("a,me@A"), "listed twice");
    assert_mentions(describe("absent.csv"), "absent.csv");
}

static void a_host_cannot_hold_shell_or_options(G_GNUC_UNUSED void **state)
{
    const char *lists[] = {"a;b", "$(a)", "a b", "-oProxyCommand=a", "..", "a'b", "-a@b"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        assert_mentions(describe(lists[i]), "is not a host");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_takes_users_ports_and_this_machine),
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(no_header_or_total_becomes_a_host),
        cmocka_unit_test(machines_may_have_such_names),
        cmocka_unit_test(a_column_that_may_be_the_price_is_not_guessed),
        cmocka_unit_test(what_is_unclear_is_refused_with_its_row),
        cmocka_unit_test(a_host_cannot_hold_shell_or_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
