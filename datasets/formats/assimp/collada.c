#include "datasets/formats/assimp/collada.h"

static bool matches(const GRegex *pattern, const char *text, size_t size)
{
    return g_regex_match_full(pattern, text, (gssize)size, 0, 0, NULL, NULL);
}

bool collada_prepare(GBytes *contents, char **mended, struct error *error)
{
    size_t size;
    const char *text = g_bytes_get_data(contents, &size);
    if (size > G_MAXINT || !g_strstr_len(text, (gssize)size, "<COLLADA"))
        return true;

    /* Assimp stops at the minus sign, and gives every later weight to the first joint. */
    g_autoptr(GRegex) minus = g_regex_new("<v>[^<-]*+-", G_REGEX_RAW, 0, NULL);
    if (matches(minus, text, size))
        return FAIL(error, "<vertex_weights> uses joint -1, the bind shape, which Assimp misreads; "
                           "give those weights to a joint, or export glTF");

    /* An absent bind shape is the identity. Assimp takes it for zero, and so loses the inverse
     * binds. One that the skin gives further on, as after a comment, overrides the one put in. */
    g_autoptr(GRegex) bare_skin =
        g_regex_new("<skin\\s[^<>]*+>(?!\\s*+<bind_shape_matrix)", G_REGEX_RAW, 0, NULL);
    if (matches(bare_skin, text, size))
        *mended = g_regex_replace(
            bare_skin, text, (gssize)size, 0,
            "\\0<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>", 0, NULL);
    return true;
}
