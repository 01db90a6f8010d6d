#include "datasets/clips/match.h"

#include <glib.h>
#include <string.h>

/* Or "arm_L" would match "leg_L", and "bone1" "joint1". */
enum { SHORTEST_STEM = 3 };
enum { MOST_PREFIX_WORDS = 8 };

static bool is_letter_or_digit(char c)
{
    return g_ascii_isalnum(c) || c & 0x80;
}

/* A name without its namespace or path, in lower case and without punctuation. `starts`, if given,
 * gets where each of its words begins. */
static char *plain_name(const char *name, GArray *starts)
{
    for (const char *c = name; *c; c++)
        if (strchr(":|", *c))
            name = c + 1;
    GString *plain = g_string_new(NULL);
    for (const char *c = name; *c; c++) {
        if (!is_letter_or_digit(*c))
            continue;
        bool begins = c == name || !is_letter_or_digit(c[-1]) ||
                      (g_ascii_isupper(*c) && !g_ascii_isupper(c[-1]));
        if (starts && (!plain->len || (begins && !g_ascii_isdigit(*c))))
            g_array_append_val(starts, plain->len);
        g_string_append_c(plain, g_ascii_tolower(*c));
    }
    return g_string_free(plain, false);
}

/* From each ending of the names that begins with a word, to the prefix before it; to NULL where
 * several names end so. */
static GHashTable *endings_of(const struct animation *animation)
{
    GHashTable *endings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t node = 0; node < animation->node_count; node++) {
        g_autoptr(GArray) starts = g_array_new(false, false, sizeof(gsize));
        g_autofree char *plain = plain_name(animation->node_names[node], starts);
        for (guint i = 0; i < MIN(starts->len, MOST_PREFIX_WORDS + 1); i++) {
            gsize start = g_array_index(starts, gsize, i);
            bool repeated = g_hash_table_contains(endings, plain + start);
            if (!start || strlen(plain + start) >= SHORTEST_STEM)
                g_hash_table_insert(endings, g_strdup(plain + start),
                                    repeated ? NULL : g_strndup(plain, start));
        }
    }
    return endings;
}

/* The rig's prefix and the file's, for g_strfreev: the pair without which most names agree. */
static char **find_prefixes(const struct animation *rig, const struct animation *file)
{
    g_autoptr(GHashTable) ours = endings_of(rig);
    g_autoptr(GHashTable) theirs = endings_of(file);
    g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *best = g_strdup(" ");
    unsigned most = 1; /* one pair of names that end alike is chance */
    GHashTableIter iterator;
    void *ending, *our_prefix;
    for (g_hash_table_iter_init(&iterator, ours);
         g_hash_table_iter_next(&iterator, &ending, &our_prefix);) {
        const char *their_prefix = g_hash_table_lookup(theirs, ending);
        if (!our_prefix || !their_prefix)
            continue;
        char *pair = g_strjoin(" ", our_prefix, their_prefix, NULL);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, pair)) + 1;
        if (count > most || (count == most && strlen(pair) < strlen(best))) {
            most = count;
            g_free(best);
            best = g_strdup(pair);
        }
        g_hash_table_insert(votes, pair, GUINT_TO_POINTER(count));
    }
    return g_strsplit(best, " ", 2);
}

/* What a node is looked up by: its name, or with a `prefix` its plain name without that. */
static char *key_of(const char *name, const char *prefix, int32_t parent)
{
    g_autofree char *plain = prefix ? plain_name(name, NULL) : g_strdup(name);
    const char *stem = plain + (prefix && g_str_has_prefix(plain, prefix) ? strlen(prefix) : 0);
    return *stem ? g_strdup_printf("%d %s", parent, stem) : NULL;
}

enum { ANY_PARENT = -1 };

struct matching {
    const struct animation *rig, *file;
    int32_t *matches;
    bool *taken; /* of the file's nodes */
};

/* From each key to the queue of the file's free nodes that have it. Those that a clip moves come
 * first, since a mesh often has the name of a joint. */
static GHashTable *index_file(const struct matching *matching, const char *prefix)
{
    const struct animation *file = matching->file;
    g_autofree bool *keyed = g_new0(bool, file->node_count);
    for (const struct clip *clip = file->clips; clip < file->clips + file->clip_count; clip++)
        for (size_t i = 0; i < clip->channel_count; i++)
            keyed[clip->channels[i].node] = true;
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t i = 0; i < 2 * file->node_count; i++) {
        size_t node = i % file->node_count;
        if (matching->taken[node] || keyed[node] != (i == node))
            continue;
        const int32_t parents[] = {ANY_PARENT, file->nodes[node].parent};
        for (int p = 0; p < 1 + (parents[1] >= 0); p++) {
            g_autofree char *key = key_of(file->node_names[node], prefix, parents[p]);
            if (key && !g_hash_table_contains(index, key))
                g_hash_table_insert(index, g_strdup(key), g_queue_new());
            if (key)
                g_queue_push_tail(g_hash_table_lookup(index, key), GSIZE_TO_POINTER(node));
        }
    }
    return index;
}

/* Where names repeat, the node under the same parent wins. */
static void match_node(struct matching *matching, GHashTable *index, const char *prefix,
                       size_t node)
{
    int32_t parent = matching->rig->nodes[node].parent;
    const int32_t parents[] = {parent < 0 ? ANY_PARENT : matching->matches[parent], ANY_PARENT};
    for (int p = 0; p < 2; p++) {
        g_autofree char *key = key_of(matching->rig->node_names[node], prefix, parents[p]);
        GQueue *queue = key ? g_hash_table_lookup(index, key) : NULL;
        while (matching->matches[node] < 0 && queue && queue->length) {
            size_t found = GPOINTER_TO_SIZE(g_queue_pop_head(queue));
            if (!matching->taken[found])
                matching->matches[node] = (int32_t)found;
            matching->taken[found] = true;
        }
    }
}

int32_t *match_nodes(const struct animation *rig, const struct animation *file)
{
    g_autofree bool *taken = g_new0(bool, file->node_count);
    g_autofree bool *is_joint = g_new0(bool, rig->node_count);
    struct matching matching = {rig, file, g_new(int32_t, rig->node_count), taken};
    memset(matching.matches, -1, rig->node_count * sizeof(int32_t));
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        is_joint[rig->joint_nodes[joint]] = true;
    g_auto(GStrv) prefixes = find_prefixes(rig, file);
    for (int plain = 0; plain < 2; plain++) {
        g_autoptr(GHashTable) index = index_file(&matching, plain ? prefixes[1] : NULL);
        for (int joints = 1; joints >= 0; joints--)
            for (size_t node = 0; node < rig->node_count; node++)
                if (is_joint[node] == joints)
                    match_node(&matching, index, plain ? prefixes[0] : NULL, node);
    }
    return matching.matches;
}

int32_t *match_morphs(const struct morphs *rig, const struct morphs *file)
{
    /* From a name to the first morph not yet taken, and from each morph to the next of its name. */
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree struct morph **next = g_new(struct morph *, file->count);
    for (size_t i = file->count; i--;) {
        next[i] = g_hash_table_lookup(first, file->list[i].name);
        g_hash_table_insert(first, file->list[i].name, &file->list[i]);
    }
    int32_t *matches = g_new(int32_t, rig->count);
    for (size_t i = 0; i < rig->count; i++) {
        const struct morph *found = g_hash_table_lookup(first, rig->list[i].name);
        matches[i] = found ? (int32_t)(found - file->list) : -1;
        if (found && next[matches[i]])
            g_hash_table_insert(first, found->name, next[matches[i]]);
    }
    return matches;
}
