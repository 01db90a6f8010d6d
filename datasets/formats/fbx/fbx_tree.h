/* An FBX file as a tree of elements, with no meaning given to any. Binary and ASCII files hold the
 * same tree. Elements point into the file's bytes and their values are decoded on demand, so
 * nothing is lost, and what nobody asks for is never inflated. */
#ifndef DATASETS_FORMATS_FBX_FBX_TREE_H
#define DATASETS_FORMATS_FBX_FBX_TREE_H

#include "support/error.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* docs/fbx.md lists these for users. */
#define FBX_MOST_BYTES ((size_t)4 << 30)
enum {
    FBX_MOST_DEPTH = 64,
    FBX_MOST_ELEMENTS = 1 << 24,
    FBX_NUMBERS_PER_BYTE = 64,
    FBX_LEAST_NUMBERS = 16000000
};

enum { FBX_BINARY_HEADER = 27 };

struct fbx_element {
    const char *name; /* not terminated */
    const char *values, *values_end;
    /* What closes the children: a brace, or a record of zeros. NULL if there is no such block. */
    const char *closing;
    struct fbx_element *children, *next;
    uint32_t name_length;
    uint32_t value_count; /* in a binary file */
};

struct fbx_tree {
    const char *begin, *end;
    bool binary, big_endian;
    int version; /* such as 7400 */
    struct fbx_element root;
    size_t element_count;
    GPtrArray *blocks;
    size_t numbers_left; /* see fbx_spend */
};

void fbx_tree_clear(struct fbx_tree *tree);

/* A zeroed element that the tree owns, and does not yet link to. */
struct fbx_element *fbx_tree_allocate(struct fbx_tree *tree);

/* Compression, instances and repeating curves let a small file ask for any amount of work. Whatever
 * unpacks or computes numbers asks here first. */
bool fbx_spend(struct fbx_tree *tree, size_t numbers, struct error *error);

static inline size_t fbx_most_numbers(size_t file_size)
{
    return MAX(FBX_LEAST_NUMBERS, FBX_NUMBERS_PER_BYTE * file_size);
}

/* These three accept NULL. They give the first child, or the next sibling, that has the name. */
bool fbx_is(const struct fbx_element *element, const char *name);
struct fbx_element *fbx_child(const struct fbx_element *parent, const char *name);
struct fbx_element *fbx_sibling(const struct fbx_element *element, const char *name);

size_t fbx_line_of(const struct fbx_tree *tree, const char *place);

/* Puts the element's name and its line or byte before the message, and returns false. */
bool fbx_blame(const struct fbx_tree *tree, const struct fbx_element *element, struct error *error);

/* The bytes in each of the three counts that start a binary element. */
static inline size_t fbx_count_size(const struct fbx_tree *tree)
{
    return tree->version >= 7500 ? 8 : 4;
}

/* An integer of at most 8 bytes, in the file's byte order. */
static inline uint64_t fbx_load(const struct fbx_tree *tree, const char *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return tree->big_endian ? GUINT64_FROM_BE(value) >> (64 - 8 * size) : GUINT64_FROM_LE(value);
}

static inline void fbx_store(const struct fbx_tree *tree, char *bytes, uint64_t value, size_t size)
{
    value = tree->big_endian ? GUINT64_TO_BE(value << (64 - 8 * size)) : GUINT64_TO_LE(value);
    memcpy(bytes, &value, size);
}

static inline void fbx_append_integer(const struct fbx_tree *tree, GString *to, uint64_t value,
                                      size_t size)
{
    g_string_set_size(to, to->len + size);
    fbx_store(tree, to->str + to->len - size, value, size);
}

#endif
