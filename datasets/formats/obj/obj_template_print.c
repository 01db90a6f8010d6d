/* The writing half of obj_template.h. */
#include "datasets/formats/obj/obj_template.h"

#include "datasets/vector.h"
#include "support/array.h"
#include "support/number.h"

#include <stdlib.h>
#include <string.h>

/* Unit normals this close differ by rounding only, and stay one. */
#define SAME_NORMAL 1e-6f

struct posed_normal {
    float direction[3];
    uint32_t entry;
};

struct printer {
    const struct obj_template *template;
    FILE *stream;
    /* The entries that use the file's normal n are users[starts[n]] up to users[starts[n + 1]]. */
    uint32_t *starts;
    uint32_t *users;
    uint32_t *numbers; /* by entry: which normal of the output it has, from 1 */
    bool renumbered;
    /* A line goes out in several pieces, and a call of fwrite for each costs more than the bytes.
     */
    char buffer[1 << 15];
    size_t buffered;
};

static int compare_directions(const void *first, const void *second)
{
    const struct posed_normal *a = first, *b = second;
    for (int k = 0; k < 3; k++)
        if (a->direction[k] != b->direction[k])
            return a->direction[k] < b->direction[k] ? -1 : 1;
    return 0;
}

static bool same_direction(const float a[3], const float b[3])
{
    return fabsf(a[0] - b[0]) <= SAME_NORMAL && fabsf(a[1] - b[1]) <= SAME_NORMAL &&
           fabsf(a[2] - b[2]) <= SAME_NORMAL;
}

/* A counting sort of the entries by the normal of the file that they came from. */
static void group_normals(struct printer *printer)
{
    const struct obj_template *template = printer->template;
    for (size_t entry = 0; entry < obj_entry_count(template); entry++)
        if (obj_entry_pair(template, entry).normal != OBJ_NONE)
            printer->starts[obj_entry_pair(template, entry).normal]++;
    for (size_t n = 1; n <= template->obj.counts[OBJ_NORMAL]; n++)
        printer->starts[n] += printer->starts[n - 1];
    for (size_t entry = obj_entry_count(template); entry-- > 0;) {
        uint32_t normal = obj_entry_pair(template, entry).normal;
        if (normal != OBJ_NONE)
            printer->users[--printer->starts[normal]] = (uint32_t)entry;
    }
}

/* Sorting brings a group's equal normals together. */
static bool number_normals(struct printer *printer)
{
    const struct obj_template *template = printer->template;
    size_t count = template->obj.counts[OBJ_NORMAL], capacity = 0;
    struct posed_normal *group = NULL;
    uint32_t number = 0;
    bool allocated = true;
    for (size_t n = 0; n < count; n++) {
        uint32_t *users = printer->users + printer->starts[n];
        size_t size = printer->starts[n + 1] - printer->starts[n];
        group = array_reserve(group, &capacity, size, sizeof *group, &allocated);
        if (!allocated)
            break;
        for (size_t i = 0; i < size; i++) {
            group[i].entry = users[i];
            vector_copy_unit(template->normals + 3 * (size_t)users[i], group[i].direction);
        }
        if (size > 1)
            qsort(group, size, sizeof *group, compare_directions);
        number++;
        for (size_t i = 0, shown = 0; i < size; i++) {
            if (!same_direction(group[i].direction, group[shown].direction)) {
                shown = i;
                number++;
            }
            users[i] = group[i].entry;
            printer->numbers[users[i]] = number;
        }
    }
    free(group);
    printer->renumbered = number != count;
    return allocated;
}

static void flush(struct printer *printer)
{
    fwrite(printer->buffer, 1, printer->buffered, printer->stream);
    printer->buffered = 0;
}

static void print_span(struct printer *printer, const char *begin, const char *end)
{
    size_t length = (size_t)(end - begin);
    if (length > sizeof printer->buffer - printer->buffered)
        flush(printer);
    if (length > sizeof printer->buffer) {
        fwrite(begin, 1, length, printer->stream);
        return;
    }
    memcpy(printer->buffer + printer->buffered, begin, length);
    printer->buffered += length;
}

static void print_vector(struct printer *printer, const float vector[3])
{
    char text[3 * (NUMBER_MAX_LENGTH + 1)], *end = text;
    for (int k = 0; k < 3; k++) {
        end = number_format_float(end, vector[k] + 0.f); /* -0 becomes 0 */
        *end++ = ' ';
    }
    print_span(printer, text, end - 1);
}

/* What follows the three numbers, such as a colour or a comment, stays. */
static void print_replaced(struct printer *printer, const struct obj_statement *statement,
                           const float vector[3])
{
    print_span(printer, statement->begin, statement->arguments);
    print_vector(printer, vector);
    print_span(printer, obj_skip_arguments(statement, 3), statement->next);
}

/* The normals split from one follow it, so that no face refers to a later line. */
static void print_normals(struct printer *printer, const struct obj_statement *statement)
{
    const struct obj_template *template = printer->template;
    size_t normal = statement->before[OBJ_NORMAL];
    const uint32_t *users = printer->users + printer->starts[normal];
    size_t size = printer->starts[normal + 1] - printer->starts[normal];
    float unit[3];
    vector_copy_unit(size ? template->normals + 3 * (size_t)users[0]
                          : template->obj.values[OBJ_NORMAL] + 3 * normal,
                     unit);
    print_replaced(printer, statement, unit);
    for (size_t i = 1; i < size; i++) {
        if (printer->numbers[users[i]] == printer->numbers[users[i - 1]])
            continue;
        vector_copy_unit(template->normals + 3 * (size_t)users[i], unit);
        const char *keyword = statement->end == statement->next ? "\nvn " : "vn ";
        print_span(printer, keyword, keyword + strlen(keyword));
        print_vector(printer, unit);
        print_span(printer, statement->end, statement->next);
    }
}

static bool fail_changed(const struct obj_statement *statement, struct error *error)
{
    return TEXT_FAIL(statement->text, statement->begin, error, "the file changed while in use");
}

static bool print_renumbered(struct printer *printer, const struct obj_statement *statement,
                             struct error *error)
{
    const char *printed = statement->begin;
    for (const char *at = statement->arguments; obj_next_argument(statement, &at);) {
        struct obj_corner corner;
        if (!obj_parse_corner(statement, printer->template->obj.counts, &at, &corner, error))
            return false;
        struct obj_pair pair = {corner.index[OBJ_POSITION], corner.index[OBJ_NORMAL]};
        size_t entry;
        if (pair.normal == OBJ_NONE)
            continue;
        if (!obj_find_entry(printer->template, pair, &entry))
            return fail_changed(statement, error);
        char text[NUMBER_MAX_LENGTH];
        print_span(printer, printed, corner.last);
        print_span(printer, text, number_format_integer(text, printer->numbers[entry]));
        printed = at;
    }
    print_span(printer, printed, statement->next);
    return true;
}

static bool print_statement(const struct obj_statement *statement, void *context,
                            struct error *error)
{
    struct printer *printer = context;
    enum obj_kind kind = statement->kind;
    if (kind <= OBJ_NORMAL && statement->before[kind] >= printer->template->obj.counts[kind])
        return fail_changed(statement, error);
    if (kind == OBJ_POSITION)
        print_replaced(printer, statement,
                       printer->template->obj.values[kind] + 3 * statement->before[kind]);
    else if (kind == OBJ_NORMAL)
        print_normals(printer, statement);
    else if (printer->renumbered && (kind == OBJ_FACE || kind == OBJ_LINE_OR_POINT))
        return print_renumbered(printer, statement, error);
    else
        print_span(printer, statement->begin, statement->next);
    return true;
}

bool obj_template_print(struct obj_template *template, FILE *stream, struct error *error)
{
    struct printer printer = {.template = template, .stream = stream};
    size_t entries = template->first_normals ? obj_entry_count(template) : 0;
    bool done = true;
    printer.starts = array_allocate(template->obj.counts[OBJ_NORMAL] + 1, sizeof(uint32_t), &done);
    printer.users = array_allocate(entries, sizeof *printer.users, &done);
    printer.numbers = array_allocate(entries, sizeof *printer.numbers, &done);
    if (done && entries) {
        group_normals(&printer);
        done = number_normals(&printer);
    }
    done = done ? obj_each_statement(&template->obj.text, print_statement, &printer, error)
                : FAIL(error, "%s: out of memory", template->obj.text.name);
    flush(&printer);
    free(printer.starts);
    free(printer.users);
    free(printer.numbers);
    return done;
}
