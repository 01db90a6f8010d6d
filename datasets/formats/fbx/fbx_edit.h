/* Changes to an FBX tree, kept beside it, so that the tree goes on showing the source. The file is
 * written in the source's encoding and version, and whatever has no edit keeps its bytes. */
#ifndef DATASETS_FORMATS_FBX_FBX_EDIT_H
#define DATASETS_FORMATS_FBX_FBX_EDIT_H

#include "datasets/formats/fbx/fbx_values.h"

struct fbx_edit {
    GString *values; /* encoded; NULL keeps the element's own */
    uint32_t value_count;
    bool whole;       /* whether they replace its children too, as an ASCII array's do */
    GPtrArray *added; /* elements that follow its children, or NULL */
};

struct fbx_editor {
    struct fbx_tree *tree;
    GHashTable *edits;   /* by element */
    const char *newline; /* as a text file has it */
};

struct fbx_editor fbx_editor_start(struct fbx_tree *tree);
void fbx_editor_clear(struct fbx_editor *editor);

/* A new last child with no values. `name` must outlast the editor. */
struct fbx_element *fbx_append(struct fbx_editor *editor, const struct fbx_element *parent,
                               const char *name);

/* The child of that name, whether the source's or one that was added; else a new one. */
const struct fbx_element *fbx_find_or_append(struct fbx_editor *editor,
                                             const struct fbx_element *parent, const char *name);

/* The first of these on an element replaces its values, and later ones add to them. `code` is a
 * binary type: I or L for a whole number, F or D for another. */
void fbx_put_text(struct fbx_editor *editor, const struct fbx_element *element, const char *text);
void fbx_put_name(struct fbx_editor *editor, const struct fbx_element *element, const char *class,
                  const char *name);
void fbx_put_integer(struct fbx_editor *editor, const struct fbx_element *element, char code,
                     int64_t number);
void fbx_put_real(struct fbx_editor *editor, const struct fbx_element *element, char code,
                  double number);
/* One value of another element, as it is. */
void fbx_put_copy(struct fbx_editor *editor, const struct fbx_element *element,
                  const struct fbx_element *from, size_t index);

/* Sets the numbers of the child of that name, which it may have to add. */
void fbx_set_array(struct fbx_editor *editor, const struct fbx_element *parent, const char *name,
                   char code, const double *numbers, size_t count);

/* Gives `count` of an element's values, from `first` on, these numbers. It keeps their types, and
 * those that are equal already stay as they were written. A second call undoes the first. */
void fbx_change_numbers(struct fbx_editor *editor, const struct fbx_element *element, size_t first,
                        const double *numbers, size_t count);

/* The whole file. NULL if it has outgrown its offsets. */
GBytes *fbx_editor_write(const struct fbx_editor *editor, struct error *error);

#endif
