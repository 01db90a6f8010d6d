#include "datasets/formats/fbx/fbx_tree.h"

#include "support/text.h"

#include <string.h>

enum { BLOCK_ELEMENTS = 512 };

bool fbx_is(const struct fbx_element *element, const char *name)
{
    return element && element->name_length == strlen(name) &&
           memcmp(element->name, name, element->name_length) == 0;
}

static struct fbx_element *first_named(struct fbx_element *element, const char *name)
{
    while (element && !fbx_is(element, name))
        element = element->next;
    return element;
}

struct fbx_element *fbx_child(const struct fbx_element *parent, const char *name)
{
    return parent ? first_named(parent->children, name) : NULL;
}

struct fbx_element *fbx_sibling(const struct fbx_element *element, const char *name)
{
    return element ? first_named(element->next, name) : NULL;
}

size_t fbx_line_of(const struct fbx_tree *tree, const char *place)
{
    size_t line = 1;
    for (const char *c = tree->begin; c < place; c++)
        line += *c == '\n';
    return line;
}

bool fbx_blame(const struct fbx_tree *tree, const struct fbx_element *element, struct error *error)
{
    if (element == &tree->root)
        return false;
    g_autofree char *raw = g_strndup(element->name, MIN(element->name_length, 47));
    const char *name = text_visible(raw);
    return tree->binary
               ? error_prefix(error, "%s at byte %td", name, element->name - tree->begin)
               : error_prefix(error, "%s on line %zu", name, fbx_line_of(tree, element->name));
}

bool fbx_spend(struct fbx_tree *tree, size_t numbers, struct error *error)
{
    if (numbers > tree->numbers_left)
        return FAIL(error,
                    "the file unpacks to more numbers than the limit: %d for each of its bytes, "
                    "and at least %d",
                    FBX_NUMBERS_PER_BYTE, FBX_LEAST_NUMBERS);
    tree->numbers_left -= numbers;
    return true;
}

struct fbx_element *fbx_tree_allocate(struct fbx_tree *tree)
{
    size_t slot = tree->element_count++ % BLOCK_ELEMENTS;
    if (!slot)
        g_ptr_array_add(tree->blocks, g_new0(struct fbx_element, BLOCK_ELEMENTS));
    return (struct fbx_element *)tree->blocks->pdata[tree->blocks->len - 1] + slot;
}

void fbx_tree_clear(struct fbx_tree *tree)
{
    g_clear_pointer(&tree->blocks, g_ptr_array_unref);
}
