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
    if (!matches("^(\\p{Sc}\\h*)?([0-9]*[.,])?[0-9]+(e[-+][0-9]{1,2})?(\\h*\\p{Sc})?$", text) ||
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

#define CURRENCY "(\\p{Sc}|usd|eur|gbp)"
#define PER_HOUR "( ?/ ?|[ _-]per[ _-])(h|hr|hour)"

static const char *const titles[COLUMNS] = {"^#? *(host|node|machine)[ _-]?(name)?s?$", "^labels?$",
                                            "^(hourly[ _-])?(price|cost)(" PER_HOUR
                                            ")?([ _]\\(?" CURRENCY "(" PER_HOUR ")?\\)?)?$"};

/* What spreadsheets hold in a first column besides hosts. */
#define TOTAL "^((sub-?)?totals?|sum|average|mean):?$"
#define OTHER_TITLE "^(name|server|address|ip|instance|computer|login)s?$"

/* The first cell from `start` on that matches, or -1. */
static int find_cell(char **cells, int start, const char *pattern)
{
    for (int i = start; cells[i]; i++)
        if (matches(pattern, cells[i]))
            return i;
    return -1;
}

/* An empty row, or a comment. */
static bool is_blank(char **cells)
{
    int first = find_cell(cells, 0, ".");
    return first < 0 || *cells[first] == '#';
}

/* With a second title, the word "node" cannot be a machine's name. */
static bool is_plainly_header(char **cells)
{
    return find_cell(cells, 0, titles[COLUMN_HOST]) >= 0 &&
           (find_cell(cells, 0, titles[COLUMN_LABEL]) >= 0 ||
            find_cell(cells, 0, titles[COLUMN_PRICE]) >= 0);
}

/* Notes which cell heads each column; -1 for none. */
static bool read_header(char **cells, int places[COLUMNS], struct error *error)
{
    for (int column = 0; column < COLUMNS; column++) {
        int place = places[column] = find_cell(cells, 0, titles[column]);
        int second = place < 0 ? -1 : find_cell(cells, place + 1, titles[column]);
        if (second >= 0)
            return FAIL(error, "'%s' and '%s' mean the same; rename one", cells[place],
                        cells[second]);
    }
    int near = find_cell(cells, 0, "^(hourly[ _-])?(price|cost)");
    return places[COLUMN_PRICE] >= 0 || near < 0 ||
           FAIL(error, "call the column '%s' price if it is the price per hour, and else notes",
                cells[near]);
}

static const char *cell_at(char **cells, int place)
{
    return place >= 0 && place < (int)g_strv_length(cells) ? cells[place] : "";
}

static bool read_row(GArray *hosts, char **cells, const int places[COLUMNS], int width, bool headed,
                     struct error *error)
{
    const char *login = cell_at(cells, places[COLUMN_HOST]);
    if (matches(TOTAL, login) || is_plainly_header(cells) ||
        (!headed && (matches(titles[COLUMN_HOST], login) || matches(OTHER_TITLE, login) ||
                     find_cell(cells, 1, titles[COLUMN_LABEL]) >= 0)))
        return FAIL(
            error,
            "this looks like a header or a total, not a host. Title the columns host, label "
            "and price, once, and put # before other rows; for a machine of that name, "
            "write user@%s or use --hosts with a list",
            login);
    int extra = find_cell(cells, MIN(width, (int)g_strv_length(cells)), ".");
    if (extra >= 0)
        return FAIL(error, "'%s' is past the last column; quote a cell that holds a separator",
                    cells[extra]);
    double price;
    return parse_price(cell_at(cells, places[COLUMN_PRICE]), &price, error) &&
           hosts_add(hosts, login, cell_at(cells, places[COLUMN_LABEL]), price, error);
}

/* The index of the header, above which all is title; or the number of rows. A lone "host" is one
 * only at the top, since lower down it could be a machine below other machines. */
static guint find_header(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (is_plainly_header(rows->pdata[i]))
            return i;
    for (guint i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        if (is_blank(cells) || (strchr(cells[0], ' ') && !matches(titles[COLUMN_HOST], cells[0])))
            continue;
        return matches(titles[COLUMN_HOST], cells[0]) && find_cell(cells, 1, ".") < 0 ? i
                                                                                      : rows->len;
    }
    return rows->len;
}

/* With no header the columns are host, label and price. */
static bool read_file(GArray *hosts, const char *path, struct error *error)
{
    g_autoptr(GPtrArray) rows = read_rows(path, error);
    if (!rows)
        return false;
    guint header = find_header(rows);
    bool headed = header < rows->len;
    int places[COLUMNS] = {0, 1, 2};
    int width = headed ? (int)g_strv_length(rows->pdata[header]) : COLUMNS;
    for (guint i = headed ? header : 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        if (i == header
                ? !read_header(cells, places, error)
                : !is_blank(cells) && !read_row(hosts, cells, places, width, headed, error)) {
            g_autofree char *row = g_strjoinv(",", cells);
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
