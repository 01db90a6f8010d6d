#include "datasets/formats/fbx/fbx_parse.h"

#include "datasets/formats/fbx/fbx_values.h"

static const char magic[] = "Kaydara FBX Binary  \0\x1a";

static bool starts_with(const char *begin, size_t size, const char *start, size_t length)
{
    return size >= length && memcmp(begin, start, length) == 0;
}

bool fbx_recognise(const char *path, GBytes *contents)
{
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    const char *extension = strrchr(path, '.');
    if (extension && g_ascii_strcasecmp(extension, ".fbx") == 0)
        return true;
    return starts_with(bytes, size, magic, sizeof magic - 1) ||
           starts_with(bytes, size, "; FBX", 5) ||
           (size && g_strstr_len(bytes, (gssize)MIN(size, 1024), "FBXHeaderExtension:"));
}

static bool check_limits(const struct fbx_tree *tree, int depth, struct error *error)
{
    if (depth > FBX_MOST_DEPTH)
        return FAIL(error, "elements nest deeper than the limit of %d", FBX_MOST_DEPTH);
    return tree->element_count <= FBX_MOST_ELEMENTS ||
           FAIL(error, "more elements than the limit of %d", FBX_MOST_ELEMENTS);
}

static bool check_binary_values(const struct fbx_tree *tree, const struct fbx_element *element,
                                struct error *error)
{
    struct fbx_cursor cursor = fbx_values(tree, element);
    for (uint32_t i = 0; i < element->value_count; i++)
        if (fbx_next(&cursor).type == FBX_NONE)
            return FAIL(error, "value %u is of no known type, or runs past the element's end", i);
    return cursor.at == cursor.end || FAIL(error, "there are bytes after its last value");
}

/* A record holds where it ends, the count and the size of its values, its name, its values, and
 * then any children. A record of zeros ends a list, though only the top level must have one. */
static bool read_records(struct fbx_tree *tree, struct fbx_element *parent, const char *at,
                         const char *end, int depth, struct error *error)
{
    size_t size = fbx_count_size(tree), header = 3 * size + 1;
    struct fbx_element **link = &parent->children;
    while (at < end || !depth) {
        if ((size_t)(end - at) < header) {
            error_set(error, "the file is cut short or damaged at byte %td", at - tree->begin);
            return fbx_blame(tree, parent, error);
        }
        uint64_t finish = fbx_load(tree, at, size), count = fbx_load(tree, at + size, size);
        uint64_t length = fbx_load(tree, at + 2 * size, size);
        size_t name_length = (unsigned char)at[header - 1];
        if (!finish && !name_length) {
            parent->closing = at;
            return !depth || at + header == end ||
                   (FAIL(error, "there are bytes after its last child") ||
                    fbx_blame(tree, parent, error));
        }
        struct fbx_element *element = *link = fbx_tree_allocate(tree);
        link = &element->next;
        element->name = at + header;
        element->name_length = (uint32_t)MIN(name_length, (size_t)(end - element->name));
        uint64_t start = (uint64_t)(element->name - tree->begin) + name_length;
        /* Some writers leave the end of a childless element 0. */
        finish = finish ? finish : start + length;
        if (finish > (uint64_t)(end - tree->begin) || finish < start || length > finish - start ||
            count > length) {
            error_set(error, "it does not fit in %s, which is cut short or damaged",
                      depth ? "the element around it" : "the file");
            return fbx_blame(tree, element, error);
        }
        element->values = tree->begin + start;
        element->values_end = element->values + length;
        element->value_count = (uint32_t)count;
        if (!check_limits(tree, depth + 1, error) || !check_binary_values(tree, element, error))
            return fbx_blame(tree, element, error);
        at = tree->begin + finish;
        if (!read_records(tree, element, element->values_end, at, depth + 1, error))
            return false;
    }
    return true;
}

/* The next colon or brace that is outside strings and comments, else the end. `*word` is left past
 * the last string or comment, where a name can start at the earliest. */
static const char *find_mark(const char *at, const char *end, const char **word)
{
    static const bool special[256] = {[':'] = 1, ['{'] = 1, ['}'] = 1, ['"'] = 1, [';'] = 1};
    for (*word = at; at < end; at++) {
        if (!special[(unsigned char)*at])
            continue;
        if (*at != '"' && *at != ';')
            return at;
        at = memchr(at + 1, *at == '"' ? '"' : '\n', (size_t)(end - at - 1));
        if (!at)
            break;
        *word = at + 1;
    }
    return end;
}

static bool is_blank(const struct fbx_tree *tree, const char *begin, const char *end)
{
    struct fbx_cursor cursor = {tree, begin, end};
    return fbx_next(&cursor).type == FBX_NONE;
}

/* `Name: values { children }`, where values may run over several lines, up to the next name. */
static bool read_text(struct fbx_tree *tree, struct fbx_element *parent, const char **at, int depth,
                      struct error *error)
{
    struct fbx_element **link = &parent->children, *open = NULL;
    for (;;) {
        const char *word, *mark = find_mark(*at, tree->end, &word), *name = mark;
        char kind = mark < tree->end ? *mark : '\0';
        while (kind == ':' && name > word && !g_ascii_isspace(name[-1]) && name[-1] != ',')
            name--;
        if (open)
            open->values_end = name;
        if ((!open && (kind == '{' || !is_blank(tree, *at, name))) || (kind == '}' && !depth) ||
            (kind == ':' && name == mark))
            return FAIL(error, "line %zu is not FBX: expected a name and a colon",
                        fbx_line_of(tree, name));
        if (!kind)
            return !depth || FAIL(error, "the file ends before its closing brace") ||
                   fbx_blame(tree, parent, error);
        *at = mark + 1;
        if (kind == '}') {
            parent->closing = mark;
            return true;
        }
        if (kind == '{') {
            if (!read_text(tree, g_steal_pointer(&open), at, depth + 1, error))
                return false;
            continue;
        }
        open = *link = fbx_tree_allocate(tree);
        link = &open->next;
        *open = (struct fbx_element){
            .name = name, .name_length = (uint32_t)(mark - name), .values = *at};
        if (!check_limits(tree, depth + 1, error))
            return fbx_blame(tree, open, error);
    }
}

static bool check_version(const struct fbx_tree *tree, struct error *error)
{
    if (!tree->version)
        return FAIL(error, "not an FBX file: it has neither FBX's first bytes nor an FBXVersion");
    return (tree->version >= 6000 && tree->version < 8000) ||
           FAIL(error, "FBX version %d is not read; export version 6.1 or 7", tree->version);
}

/* Without the header, the first line says it: "; FBX 7.4.0 project file". */
static int text_version(const struct fbx_tree *tree, const char *text)
{
    const struct fbx_element *header = fbx_child(&tree->root, "FBXHeaderExtension");
    int64_t version = fbx_value_at(tree, fbx_child(header, "FBXVersion"), 0).integer;
    if (!version && tree->end - text > 8 && memcmp(text, "; FBX ", 6) == 0)
        version = 1000 * g_ascii_digit_value(text[6]) + 100 * g_ascii_digit_value(text[8]);
    return (int)CLAMP(version, 0, G_MAXINT);
}

bool fbx_tree_read(struct fbx_tree *tree, GBytes *contents, struct error *error)
{
    size_t size;
    const char *at = g_bytes_get_data(contents, &size);
    *tree = (struct fbx_tree){.root.name = "",
                              .blocks = g_ptr_array_new_with_free_func(g_free),
                              .numbers_left = fbx_most_numbers(size)};
    if (!size)
        return FAIL(error, "the file is empty");
    if (size >= FBX_MOST_BYTES)
        return FAIL(error, "an FBX file must be smaller than 4 GiB");
    tree->begin = at;
    tree->end = at + size;
    tree->binary = starts_with(at, size, magic, strlen("Kaydara"));
    if (tree->binary) {
        if (size < FBX_BINARY_HEADER || !starts_with(at, size, magic, sizeof magic - 1))
            return FAIL(error, "the binary header is cut short or damaged");
        tree->big_endian = at[sizeof magic - 1];
        tree->version = (int)MIN(fbx_load(tree, at + sizeof magic, 4), G_MAXINT);
        return check_version(tree, error) &&
               read_records(tree, &tree->root, at + FBX_BINARY_HEADER, tree->end, 0, error);
    }
    if (starts_with(at, size, "\xff\xfe", 2) || starts_with(at, size, "\xfe\xff", 2))
        return FAIL(error, "the file is UTF-16 text; save it as UTF-8");
    const char *text = at += starts_with(at, size, "\xef\xbb\xbf", 3) ? 3 : 0;
    if (!read_text(tree, &tree->root, &at, 0, error))
        return false;
    tree->version = text_version(tree, text);
    return check_version(tree, error);
}
