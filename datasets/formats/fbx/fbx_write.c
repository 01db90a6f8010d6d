/* A tree and its edits, as a file again. */
#include "datasets/formats/fbx/fbx_edit.h"

/* A binary file ends with a code, zeros that bring it to a multiple of 16 bytes, and a tail that
 * starts with the version. Autodesk's reader checks all three. */
enum { FOOTER_CODE = 16, FOOTER_TAIL = 144, FOOTER_ALIGNMENT = 16 };

struct writer {
    const struct fbx_editor *editor;
    const struct fbx_tree *tree;
    GString *bytes;
    const char *copied; /* in text: how far the source has been written */
};

static struct fbx_edit edit_of(const struct writer *writer, const struct fbx_element *element)
{
    const struct fbx_edit *edit = g_hash_table_lookup(writer->editor->edits, element);
    return edit ? *edit : (struct fbx_edit){0};
}

static void append_zeros(GString *bytes, size_t count)
{
    while (count--)
        g_string_append_c(bytes, '\0');
}

static void write_record(struct writer *writer, const struct fbx_element *element);

static void write_records(struct writer *writer, const struct fbx_element *parent,
                          struct fbx_edit edit)
{
    for (const struct fbx_element *child = parent->children; child && !edit.whole;
         child = child->next)
        write_record(writer, child);
    for (guint i = 0; edit.added && i < edit.added->len; i++)
        write_record(writer, edit.added->pdata[i]);
    if (edit.added || (parent->closing && !edit.whole))
        append_zeros(writer->bytes, 3 * fbx_count_size(writer->tree) + 1);
}

static void write_record(struct writer *writer, const struct fbx_element *element)
{
    const struct fbx_tree *tree = writer->tree;
    struct fbx_edit edit = edit_of(writer, element);
    GString *bytes = writer->bytes;
    size_t start = bytes->len, size = fbx_count_size(tree);
    size_t length =
        edit.values ? edit.values->len : (size_t)(element->values_end - element->values);
    append_zeros(bytes, size);
    fbx_append_integer(tree, bytes, edit.values ? edit.value_count : element->value_count, size);
    fbx_append_integer(tree, bytes, length, size);
    g_string_append_c(bytes, (char)element->name_length);
    g_string_append_len(bytes, element->name, element->name_length);
    g_string_append_len(bytes, edit.values ? edit.values->str : element->values, (gssize)length);
    write_records(writer, element, edit);
    fbx_store(tree, bytes->str + start, bytes->len, size);
}

static void write_binary(struct writer *writer)
{
    const struct fbx_tree *tree = writer->tree;
    GString *bytes = g_string_append_len(writer->bytes, tree->begin, FBX_BINARY_HEADER);
    write_records(writer, &tree->root, edit_of(writer, &tree->root));
    const char *footer = tree->root.closing + 3 * fbx_count_size(tree) + 1;
    size_t size = (size_t)(tree->end - footer);
    if (size < FOOTER_CODE + FOOTER_TAIL || bytes->len == (size_t)(footer - tree->begin)) {
        g_string_append_len(bytes, footer, (gssize)size);
        return;
    }
    g_string_append_len(bytes, footer, FOOTER_CODE);
    append_zeros(bytes, FOOTER_ALIGNMENT - bytes->len % FOOTER_ALIGNMENT);
    g_string_append_len(bytes, tree->end - FOOTER_TAIL, FOOTER_TAIL);
}

static void copy_up_to(struct writer *writer, const char *place)
{
    g_string_append_len(writer->bytes, writer->copied, place - writer->copied);
    writer->copied = place;
}

static void start_line(struct writer *writer, int depth)
{
    g_string_append(writer->bytes, writer->editor->newline);
    while (depth--)
        g_string_append_c(writer->bytes, '\t');
}

static void write_new_lines(struct writer *writer, const GPtrArray *added, int depth, bool braces)
{
    g_string_append(writer->bytes, braces ? " {" : "");
    for (guint i = 0; i < added->len; i++) {
        const struct fbx_element *element = added->pdata[i];
        struct fbx_edit edit = edit_of(writer, element);
        start_line(writer, depth + 1);
        g_string_append_printf(writer->bytes, "%s:%s", element->name,
                               edit.values ? edit.values->str : "");
        if (edit.added)
            write_new_lines(writer, edit.added, depth + 1, true);
    }
    start_line(writer, depth);
    g_string_append(writer->bytes, braces ? "}" : "");
}

static void write_text(struct writer *writer, const struct fbx_element *element, int depth)
{
    struct fbx_edit edit = edit_of(writer, element);
    bool keeps_block = element->closing && !edit.whole;
    if (edit.values) {
        copy_up_to(writer, element->values);
        g_string_append_len(writer->bytes, edit.values->str, (gssize)edit.values->len);
        writer->copied = element->closing && edit.whole ? element->closing + 1
                                                        : fbx_values_stop(writer->tree, element);
    }
    for (const struct fbx_element *child = element->children; child && keeps_block;
         child = child->next)
        write_text(writer, child, depth + 1);
    if (!edit.added)
        return;
    if (keeps_block) {
        const char *last = element->closing;
        while (last > writer->copied && g_ascii_isspace(last[-1]))
            last--;
        copy_up_to(writer, last);
        writer->copied = element->closing;
    } else if (!edit.values) {
        copy_up_to(writer, fbx_values_stop(writer->tree, element));
    }
    write_new_lines(writer, edit.added, depth, !keeps_block);
}

GBytes *fbx_editor_write(const struct fbx_editor *editor, struct error *error)
{
    const struct fbx_tree *tree = editor->tree;
    size_t size = (size_t)(tree->end - tree->begin);
    struct writer writer = {editor, tree, g_string_sized_new(size), .copied = tree->begin};
    if (tree->binary) {
        write_binary(&writer);
    } else {
        for (const struct fbx_element *element = tree->root.children; element;
             element = element->next)
            write_text(&writer, element, 0);
        copy_up_to(&writer, tree->end);
    }
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(writer.bytes);
    if (g_bytes_get_size(bytes) < FBX_MOST_BYTES)
        return g_steal_pointer(&bytes);
    error_set(error, "it would grow past the limit of 4 GiB");
    return NULL;
}
