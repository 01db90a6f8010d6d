#include "harness/survey/hosts.h"

#include <csv.h>
#include <string.h>

#include "support/text_file.h"

enum column { COLUMN_HOST, COLUMN_LABEL, COLUMN_PRICE, COLUMNS };

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

bool hosts_add(GArray *hosts, const char *login, const char *label, double price,
               struct error *error)
{
    /* GNU Parallel's count of job slots means nothing here: a host gets one. */
    size_t digits = strspn(login, "0123456789");
    login += digits && login[digits] == '/' ? digits + 1 : 0;
    if (!matches("^([a-z0-9_][a-z0-9_.-]*@)?[a-z0-9_:][a-z0-9_.:-]{0,200}$", login))
        return FAIL(error,
                    "'%s' is not a host; write [user@]name[:port], and put any other ssh options "
                    "in ~/.ssh/config or $PARALLEL_SSH",
                    login);
    if (hosts->len == MOST_HOSTS)
        return FAIL(error, "a survey takes at most %d hosts", MOST_HOSTS);

    /* run-shard.sh derives the same name. */
    const char *at = strchr(login, '@');
    g_autofree char *name = g_strdup(strcmp(login, ":") == 0 ? "local" : at ? at + 1 : login);
    struct host host = {g_intern_string(login), g_intern_string(g_strdelimit(name, ":", '_')),
                        g_intern_string(label), price};
    for (guint i = 0; i < hosts->len; i++)
        if (g_ascii_strcasecmp(g_array_index(hosts, struct host, i).name, name) == 0)
            return FAIL(error, "host %s is listed twice", name);
    g_array_append_val(hosts, host);
    return true;
}

/* Takes a currency sign, and a decimal comma unless it could be one of thousands. */
static bool parse_price(const char *text, double *price, struct error *error)
{
    *price = 0;
    if (!*text)
        return true;
    if (!matches("^(\\p{Sc}\\h*)?([0-9]*[.,])?[0-9]+(e-[0-9]+)?(\\h*\\p{Sc})?$", text) ||
        matches("^\\D*[1-9][0-9]{0,2},[0-9]{3}\\D*$", text))
        return FAIL(error, "the price '%s' is unclear; write it like 0.17 or 1250", text);
    g_autofree char *number = g_strdelimit(g_strdup(strpbrk(text, "0123456789.,")), ",", '.');
    *price = g_ascii_strtod(number, NULL);
    return true;
}

struct table {
    GPtrArray *rows; /* of GStrv */
    GStrvBuilder *row;
};

static void end_cell(void *text, G_GNUC_UNUSED size_t size, void *table)
{
    g_autofree char *cell = g_strdup(text);
    g_strv_builder_add(((struct table *)table)->row, g_strstrip(cell));
}

static void end_row(G_GNUC_UNUSED int terminator, void *context)
{
    struct table *table = context;
    g_ptr_array_add(table->rows, g_strv_builder_end(table->row));
}

/* The separator that follows the first cell most often. */
static char choose_separator(const char *text)
{
    size_t counts[128] = {0};
    char best = ',';
    for (const char *at = text; (at = strpbrk(at, ",;\t")); at += strcspn(at, "\r\n"))
        if (++counts[(int)*at] > counts[(int)best])
            best = *at;
    return best;
}

static int is_padding(unsigned char character)
{
    return character == ' ';
}

static GPtrArray *read_rows(const char *path, struct error *error)
{
    struct text text;
    if (!text_read(&text, path, error))
        return NULL;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    struct table table = {rows, row};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&parser, choose_separator(text.bytes));
    csv_set_space_func(&parser, is_padding);
    bool fine = g_utf8_validate(text.bytes, -1, NULL) ||
                FAIL(error, "%s is not UTF-8; save it as \"CSV UTF-8\"", path);
    if (fine && (csv_parse(&parser, text.bytes, text.size, end_cell, end_row, &table) < text.size ||
                 csv_fini(&parser, end_cell, end_row, &table) != 0))
        fine =
            FAIL(error, "%s: row %u has a stray quotation mark; write \"a \"\"b\"\"\" for a \"b\"",
                 path, rows->len + 1);
    csv_free(&parser);
    text_free(&text);
    return fine ? g_steal_pointer(&rows) : NULL;
}

/* If the row is a header, notes which of its cells heads each column; -1 for none. */
static bool read_header(char **cells, int places[COLUMNS])
{
    static const char *const titles[COLUMNS] = {"^#? *(host|node|machine)[ _-]?(name)?s?$",
                                                "^labels?$", "^(hourly[ _-])?(price|cost)"};
    int found[COLUMNS] = {-1, -1, -1};
    for (int column = 0; column < COLUMNS; column++)
        for (int i = 0; cells[i] && found[column] < 0; i++)
            if (matches(titles[column], cells[i]))
                found[column] = i;
    /* A machine may really be called "host" or "node", and have a label. */
    if (found[COLUMN_HOST] < 0 || (found[COLUMN_LABEL] < 0 && found[COLUMN_PRICE] < 0 && cells[1]))
        return false;
    memcpy(places, found, sizeof found);
    return true;
}

static const char *cell_at(char **cells, int place)
{
    return place >= 0 && place < (int)g_strv_length(cells) ? cells[place] : "";
}

static bool read_row(GArray *hosts, char **cells, const int places[COLUMNS], int width,
                     struct error *error)
{
    g_autofree char *all = g_strjoinv("", cells);
    if (!*all || *all == '#')
        return true;
    for (int i = width; i < (int)g_strv_length(cells); i++)
        if (*cells[i])
            return FAIL(error, "'%s' is past the last column; quote a cell that holds a separator",
                        cells[i]);
    double price;
    return parse_price(cell_at(cells, places[COLUMN_PRICE]), &price, error) &&
           hosts_add(hosts, cell_at(cells, places[COLUMN_HOST]),
                     cell_at(cells, places[COLUMN_LABEL]), price, error);
}

/* Whatever stands above a header is a title. With no header the columns are host, label, price. */
static bool read_file(GArray *hosts, const char *path, struct error *error)
{
    g_autoptr(GPtrArray) rows = read_rows(path, error);
    if (!rows)
        return false;
    int places[COLUMNS] = {0, 1, 2}, width = COLUMNS;
    guint first = 0;
    for (guint i = 0; i < rows->len && !first; i++) {
        if (read_header(rows->pdata[i], places)) {
            first = i + 1;
            width = (int)g_strv_length(rows->pdata[i]);
        }
    }
    for (guint i = first; i < rows->len; i++) {
        if (!read_row(hosts, rows->pdata[i], places, width, error)) {
            g_autofree char *row = g_strjoinv(",", rows->pdata[i]);
            return error_prefix(error, "%s: in the row '%.100s'", path, row);
        }
    }
    return true;
}

static bool read_list(GArray *hosts, const char *list, struct error *error)
{
    g_auto(GStrv) logins = g_strsplit_set(list, ",\n", -1);
    for (char **login = logins; *login; login++)
        if (*g_strstrip(*login) && !hosts_add(hosts, *login, "", 0, error))
            return false;
    return true;
}

GArray *hosts_parse(const char *list, struct error *error)
{
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(struct host));
    bool file = g_file_test(list, G_FILE_TEST_IS_REGULAR) ||
                matches("\\.(csv|tsv|txt)$|^[^,]*(?<![0-9])/|^/", list);
    if (!(file ? read_file : read_list)(hosts, list, error))
        return NULL;
    if (hosts->len == 0) {
        error_set(error, "--hosts %s names no host", list);
        return NULL;
    }
    return g_steal_pointer(&hosts);
}
