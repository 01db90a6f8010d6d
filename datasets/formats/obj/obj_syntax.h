/* The statements of a Wavefront OBJ file, and the numbers in them. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_SYNTAX_H
#define DATASETS_FORMATS_OBJ_OBJ_SYNTAX_H

#include "support/text_file.h"

/* The first three are in the order of a face corner's indices. */
enum obj_kind { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_FACE, OBJ_LINE_OR_POINT, OBJ_OTHER };
enum { OBJ_ATTRIBUTES = 3 };

#define OBJ_NONE UINT32_MAX

/* A line, with those that continue it. */
struct obj_statement {
    const struct text *text;
    enum obj_kind kind;
    const char *begin;
    const char *arguments;         /* the first of them */
    const char *end;               /* the line ending */
    const char *next;              /* after the line ending */
    size_t before[OBJ_ATTRIBUTES]; /* how many of each came before it */
};

typedef bool obj_visitor(const struct obj_statement *statement, void *context, struct error *error);

/* From the top of the file. */
bool obj_each_statement(struct text *text, obj_visitor *visit, void *context, struct error *error);

/* Moves `*at` to the next argument, if there is one before the end or a comment. */
bool obj_next_argument(const struct obj_statement *statement, const char **at);

/* The end of the first `count` arguments. */
const char *obj_skip_arguments(const struct obj_statement *statement, int count);

/* Parses from `least` to `most` numbers. */
bool obj_parse_floats(const struct obj_statement *statement, int least, int most, float *numbers,
                      struct error *error);

struct obj_corner {
    uint32_t index[OBJ_ATTRIBUTES]; /* from 0, or OBJ_NONE */
    const char *last;               /* the text of the last index given */
};

/* Parses `v`, `v/vt`, `v//vn` or `v/vt/vn` at `*at`, and moves past it. `totals` are the file's. */
bool obj_parse_corner(const struct obj_statement *statement, const size_t totals[OBJ_ATTRIBUTES],
                      const char **at, struct obj_corner *corner, struct error *error);

#endif
