/* Writes FBX elements in each of the format's encodings. It shares no code with the product. */
#ifndef TESTS_DATASETS_FORMATS_FBX_ENCODER_H
#define TESTS_DATASETS_FORMATS_FBX_ENCODER_H

#include <glib.h>
#include <stdbool.h>

enum encoding { TEXT_7400, BINARY_7400, BINARY_7500, TEXT_6100, BINARY_6100, ENCODING_COUNT };

struct encoder {
    GString *bytes;
    bool binary;
    int version;
    int depth;
    struct {
        size_t start, values, count;
        bool has_children;
    } open[16];
};

struct encoder encoder_start(enum encoding encoding);
GBytes *encoder_finish(struct encoder *encoder);

/* A letter of `types` for each argument: I an int, C a char, L and D a double, S a string, and N a
 * class and a name. */
void begin(struct encoder *encoder, const char *name, const char *types, ...);
void put(struct encoder *encoder, const char *types, ...);
void end(struct encoder *encoder);

#define LEAF(encoder, ...) (begin(encoder, __VA_ARGS__), end(encoder))

/* Of I, L, F or D. */
void array(struct encoder *encoder, const char *name, char type, const double *numbers,
           size_t count);

#endif
