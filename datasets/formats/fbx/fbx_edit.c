#include "datasets/formats/fbx/fbx_edit.h"

#include <zlib.h>

enum { NUMBERS_PER_LINE = 64, LEAST_DEFLATED_BYTES = 128 };

static void edit_free(void *data)
{
    struct fbx_edit *edit = data;
    if (edit->values)
        g_string_free(edit->values, true);
    g_clear_pointer(&edit->added, g_ptr_array_unref);
    g_free(edit);
}

struct fbx_editor fbx_editor_start(struct fbx_tree *tree)
{
    bool windows = memchr(tree->begin, '\r', (size_t)MIN(tree->end - tree->begin, 1024));
    return (struct fbx_editor){tree, g_hash_table_new_full(NULL, NULL, NULL, edit_free),
                               windows ? "\r\n" : "\n"};
}

void fbx_editor_clear(struct fbx_editor *editor)
{
    g_clear_pointer(&editor->edits, g_hash_table_unref);
}

static struct fbx_edit *edit_of(struct fbx_editor *editor, const struct fbx_element *element)
{
    struct fbx_edit *edit = g_hash_table_lookup(editor->edits, element);
    if (!edit)
        g_hash_table_insert(editor->edits, (void *)element, edit = g_new0(struct fbx_edit, 1));
    return edit;
}

static struct fbx_edit *without_values(struct fbx_editor *editor, const struct fbx_element *element)
{
    struct fbx_edit *edit = edit_of(editor, element);
    edit->values = edit->values ? g_string_truncate(edit->values, 0) : g_string_new(NULL);
    edit->value_count = 0;
    return edit;
}

struct fbx_element *fbx_append(struct fbx_editor *editor, const struct fbx_element *parent,
                               const char *name)
{
    struct fbx_element *element = fbx_tree_allocate(editor->tree);
    *element = (struct fbx_element){.name = name, .name_length = (uint32_t)strlen(name)};
    struct fbx_edit *edit = edit_of(editor, parent);
    edit->added = edit->added ? edit->added : g_ptr_array_new();
    g_ptr_array_add(edit->added, element);
    without_values(editor, element);
    return element;
}

const struct fbx_element *fbx_find_or_append(struct fbx_editor *editor,
                                             const struct fbx_element *parent, const char *name)
{
    const struct fbx_element *element = fbx_child(parent, name);
    const GPtrArray *added = edit_of(editor, parent)->added;
    for (guint i = 0; added && i < added->len && !element; i++)
        element = fbx_is(added->pdata[i], name) ? added->pdata[i] : NULL;
    return element ? element : fbx_append(editor, parent, name);
}

/* Where the next value goes, with the separator before it. */
static GString *next_value(struct fbx_editor *editor, const struct fbx_element *element)
{
    struct fbx_edit *edit = edit_of(editor, element);
    if (!edit->values)
        edit->values = g_string_new(NULL);
    uint32_t index = edit->value_count++;
    if (editor->tree->binary)
        return edit->values;
    if (!index || index % NUMBERS_PER_LINE)
        return g_string_append_c(edit->values, index ? ',' : ' ');
    g_string_append_printf(edit->values, editor->tree->version < 7000 ? "%s," : ",%s",
                           editor->newline);
    return edit->values;
}

static void put_bytes(struct fbx_editor *editor, const struct fbx_element *element,
                      const GString *text)
{
    GString *values = next_value(editor, element);
    if (editor->tree->binary) {
        g_string_append_c(values, 'S');
        fbx_append_integer(editor->tree, values, text->len, 4);
        g_string_append_len(values, text->str, (gssize)text->len);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(text->str);
    g_string_replace(quoted, "\"", "&quot;", 0);
    g_string_append_printf(values, "\"%s\"", quoted->str);
}

void fbx_put_text(struct fbx_editor *editor, const struct fbx_element *element, const char *text)
{
    g_autoptr(GString) bytes = g_string_new(text);
    put_bytes(editor, element, bytes);
}

void fbx_put_name(struct fbx_editor *editor, const struct fbx_element *element, const char *class,
                  const char *name)
{
    bool binary = editor->tree->binary;
    g_autoptr(GString) bytes = g_string_new(binary ? name : class);
    g_string_append_len(bytes, binary ? "\0\1" : "::", 2);
    put_bytes(editor, element, g_string_append(bytes, binary ? class : name));
}

static size_t size_of(char code)
{
    return code == 'I' || code == 'F' ? 4 : 8;
}

/* Without its type. In text, with the fewest digits that read back the same. */
static void encode(const struct fbx_tree *tree, GString *to, char code, double number)
{
    union {
        float real32;
        uint32_t bits32;
        double real64;
        uint64_t bits64;
    } value = {.real64 = number};
    if (code == 'F')
        value.real32 = (float)number;
    if (tree->binary) {
        uint64_t bits = code == 'F'   ? value.bits32
                        : code == 'D' ? value.bits64
                                      : (uint64_t)(int64_t)number;
        fbx_append_integer(tree, to, bits, size_of(code));
        return;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (code == 'F')
        g_ascii_formatd(text, sizeof text, "%.9g", number);
    else if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", number), NULL) != number)
        g_ascii_dtostr(text, sizeof text, number);
    g_string_append(to, text);
}

void fbx_put_integer(struct fbx_editor *editor, const struct fbx_element *element, char code,
                     int64_t number)
{
    GString *values = next_value(editor, element);
    if (editor->tree->binary)
        fbx_append_integer(editor->tree, g_string_append_c(values, code), (uint64_t)number,
                           size_of(code));
    else
        g_string_append_printf(values, "%" G_GINT64_FORMAT, number);
}

void fbx_put_real(struct fbx_editor *editor, const struct fbx_element *element, char code,
                  double number)
{
    GString *values = next_value(editor, element);
    encode(editor->tree, editor->tree->binary ? g_string_append_c(values, code) : values, code,
           number);
}

void fbx_put_copy(struct fbx_editor *editor, const struct fbx_element *element,
                  const struct fbx_element *from, size_t index)
{
    struct fbx_cursor cursor = fbx_values(editor->tree, from);
    while (index--)
        fbx_next(&cursor);
    const char *start = fbx_value_start(&cursor);
    fbx_next(&cursor);
    g_string_append_len(next_value(editor, element), start, cursor.at - start);
}

static void put_packed(struct fbx_editor *editor, const struct fbx_element *element, char code,
                       const double *numbers, size_t count)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        encode(editor->tree, plain, code, numbers[i]);
    uLongf size = compressBound(plain->len);
    g_autofree char *deflated = g_malloc(size);
    bool deflates = plain->len >= LEAST_DEFLATED_BYTES &&
                    compress((Bytef *)deflated, &size, (Bytef *)plain->str, plain->len) == Z_OK;
    GString *values = g_string_append_c(next_value(editor, element), g_ascii_tolower(code));
    size = deflates ? size : plain->len;
    fbx_append_integer(editor->tree, values, count, 4);
    fbx_append_integer(editor->tree, values, deflates, 4);
    fbx_append_integer(editor->tree, values, size, 4);
    g_string_append_len(values, deflates ? deflated : plain->str, (gssize)size);
}

static void put_array(struct fbx_editor *editor, const struct fbx_element *element, char code,
                      const double *numbers, size_t count)
{
    const struct fbx_tree *tree = editor->tree;
    struct fbx_edit *edit = without_values(editor, element);
    edit->whole = true;
    g_clear_pointer(&edit->added, g_ptr_array_unref);
    if (tree->version >= 7000 && tree->binary) {
        put_packed(editor, element, code, numbers, count);
        return;
    }
    if (tree->version >= 7000) {
        g_string_append_printf(next_value(editor, element), "*%zu", count);
        element = fbx_append(editor, element, "a");
    }
    for (size_t i = 0; i < count; i++)
        fbx_put_real(editor, element, code, numbers[i]);
}

void fbx_set_array(struct fbx_editor *editor, const struct fbx_element *parent, const char *name,
                   char code, const double *numbers, size_t count)
{
    put_array(editor, fbx_find_or_append(editor, parent, name), code, numbers, count);
}

void fbx_change_numbers(struct fbx_editor *editor, const struct fbx_element *element, size_t first,
                        const double *numbers, size_t count)
{
    const struct fbx_tree *tree = editor->tree;
    struct fbx_cursor cursor = fbx_values(tree, element);
    struct fbx_edit *edit = without_values(editor, element);
    edit->value_count = element->value_count;
    const char *copied = cursor.at;
    for (size_t i = 0; i < first + count; i++) {
        const char *start = fbx_value_start(&cursor);
        struct fbx_value value = fbx_next(&cursor);
        if (i < first || value.type != FBX_NUMBER || value.real == numbers[i - first])
            continue;
        char code = tree->binary && *start == 'F' ? 'F' : 'D';
        g_string_append_len(edit->values, copied, start - copied);
        encode(tree, tree->binary ? g_string_append_c(edit->values, code) : edit->values, code,
               numbers[i - first]);
        copied = cursor.at;
    }
    g_string_append_len(edit->values, copied, fbx_values_stop(tree, element) - copied);
}
