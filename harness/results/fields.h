/* The keys of an entry and the members that hold them: one list for reading and writing. */
#ifndef HARNESS_RESULTS_FIELDS_H
#define HARNESS_RESULTS_FIELDS_H

#include "harness/results/results.h"

enum field_type {
    FIELD_TEXT,
    FIELD_COUNT,
    FIELD_STATUS,
    FIELD_JOB,   /* a key for each axis */
    FIELD_FIGURE /* a double, left out where it is not finite */
};

struct field {
    const char *key;
    size_t offset;
    enum field_type type;
    bool required;
    const char *fallback; /* for text that a file leaves out */
};

/* Each list ends in a zeroed entry. The first is of struct case_keys, the rest of result_case. */
extern const struct field key_fields[];
extern const struct field repetition_fields[]; /* on every entry of a measured case */
extern const struct field median_fields[];     /* on its median alone */
extern const struct field skipped_fields[];

void fields_write(const struct field *fields, const void *record, cJSON *object);
bool fields_read(const struct field *fields, void *record, const cJSON *object,
                 struct error *error);

/* To six digits, which keeps files small. */
void figure_write(cJSON *object, const char *key, double value);

#endif
