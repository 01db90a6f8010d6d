#include "harness/track/shelf.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/compare/pairing.h"
#include "support/scratch.h"
#include "support/text.h"
#include "support/watchdog.h"

static void built_free(void *built)
{
    catalogue_free(((struct built *)built)->library);
    g_free(built);
}

bool shelf_open(struct shelf *shelf, const char *parent, const char *key, struct error *error)
{
    shelf->folder =
        g_canonicalize_filename(phrase("%s/%s", parent, recipe_digest(&shelf->recipe, key)), NULL);
    shelf->builds = g_hash_table_new_full(NULL, NULL, NULL, built_free);
    /* The run that holds the folder may remove it, so it is opened anew each time. */
    while (!watchdog_interrupted()) {
        struct stat folder;
        if (g_mkdir_with_parents(shelf->folder, 0777) != 0 ||
            ((shelf->lock = open(shelf->folder, O_RDONLY | O_CLOEXEC)) < 0 && errno != ENOENT))
            return FAIL(error, "cannot keep builds in %s: %s; name a folder with --builds",
                        shelf->folder, g_strerror(errno));
        bool taken = flock(shelf->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!taken && fstat(shelf->lock, &folder) == 0 && folder.st_nlink > 0)
            return true;
        close(shelf->lock);
        shelf->lock = -1;
        g_usleep(G_USEC_PER_SEC / 10);
    }
    return FAIL(error, "interrupted");
}

void shelf_close(struct shelf *shelf, bool keep_builds)
{
    if (shelf->lock >= 0 && !keep_builds)
        remove_folder(shelf->folder);
    if (shelf->lock >= 0)
        close(shelf->lock);
    g_free(shelf->folder);
    g_clear_pointer(&shelf->builds, g_hash_table_unref);
}

/* Hundreds of whole trees would fill a disk, so only links and shared libraries stay. Returns the
 * sum of their digests, which does not depend on the order. */
static guint64 strip_tree(const char *path, const GStatBuf *artifact) // NOLINT(misc-no-recursion)
{
    GStatBuf file;
    guint64 sum = 0;
    if (g_lstat(path, &file) != 0 || S_ISLNK(file.st_mode))
        return 0;
    if (S_ISDIR(file.st_mode)) {
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            g_autofree char *entry = g_build_filename(path, name, NULL);
            sum += strip_tree(entry, artifact);
        }
    } else if (file.st_ino == artifact->st_ino ||
               g_regex_match_simple("\\.so(\\.\\d+)*$", path, G_REGEX_RAW, 0)) {
        g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
        g_autoptr(GBytes) bytes = mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new("", 0);
        g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
        return g_ascii_strtoull(digest + strlen(digest) - 16, NULL, 16);
    }
    g_remove(path); /* a folder only if it is empty now */
    return sum;
}

/* A history is shared, so it names none of this machine's folders. */
static const char *public_reason(const char *reason, const char *tree)
{
    g_autoptr(GString) text = g_string_new(reason);
    g_string_replace(text, phrase("%s/", tree), "", 0);
    return text_clipped(text->str, 300);
}

/* The first line that speaks of an error, or else the last. */
static const char *complaint_in(char *log)
{
    char *line = strcasestr(g_strchomp(log), "error");
    for (line = line ? line : log + strlen(log); line > log && line[-1] != '\n';)
        line--;
    line[strcspn(line, "\n")] = '\0';
    return *line ? phrase(": %s", line) : "";
}

/* Returns "+" and the digest, or "-" and why not. The first is also left beside the tree, to say
 * that it is whole. A failure is not, since a package may be installed before the next run. */
static char *build_with_note(const struct shelf *shelf, const char *hash, const char *tree,
                             struct error *error)
{
    const char *path = phrase("%s.note", tree);
    g_autofree char *note = NULL;
    if (g_file_get_contents(path, &note, NULL, NULL) && *note == '+')
        return g_steal_pointer(&note);
    g_free(g_steal_pointer(&note));
    remove_folder(tree);
    g_autoptr(GString) log = g_string_new(NULL);
    enum build_end end = build_commit(&shelf->recipe, hash, tree, log, error);
    if (end == BUILD_FAILED)
        return NULL;
    GStatBuf artifact;
    if (end == BUILD_DONE && g_stat(phrase("%s/%s", tree, shelf->recipe.artifact), &artifact) == 0)
        note = g_strdup_printf("+%" G_GINT64_MODIFIER "x", strip_tree(tree, &artifact));
    else
        note = g_strconcat("-", error->message, complaint_in(log->str), NULL);
    if (*note == '+')
        g_file_set_contents_full(path, note, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
    return g_steal_pointer(&note);
}

const struct built *shelf_take(struct shelf *shelf, const char *hash, struct error *error)
{
    if (g_hash_table_contains(shelf->builds, hash))
        return g_hash_table_lookup(shelf->builds, hash);
    const char *tree = phrase("%s/%s", shelf->folder, hash);
    g_autofree char *note = build_with_note(shelf, hash, tree, error);
    if (!note)
        return NULL;
    struct built built = {.digest = g_intern_string(note)};
    if (*note == '+')
        built.library = library_open(phrase("%s/%s", tree, shelf->recipe.artifact), shelf->plan,
                                     ignore_warning, error);
    if (!built.library && watchdog_interrupted())
        return NULL;
    if (!built.library)
        built.reason = public_reason(*note == '+' ? error->message : note + 1, tree);
    g_hash_table_insert(shelf->builds, (void *)hash, g_memdup2(&built, sizeof built));
    return g_hash_table_lookup(shelf->builds, hash);
}
