/* Assimp crashes, loops or allocates without end on some damaged files, so it runs in a child that
 * sends the finished rig through a pipe. One set of functions both sends and receives. */
#include "datasets/formats/assimp/assimp_import.h"

#include "support/guard.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct link {
    FILE *stream;
    bool sending;
    bool broken;
};

/* Once the link is broken this receives zeros, so counts stay in step with their arrays. */
static void pass(struct link *link, void *bytes, size_t size)
{
    if (link->sending) {
        link->broken |= fwrite(bytes, 1, size, link->stream) != size;
    } else if (link->broken || fread(bytes, 1, size, link->stream) != size) {
        link->broken = true;
        memset(bytes, 0, size);
    }
}

#define PASS(link, value) pass(link, &(value), sizeof(value))

/* The sender keeps its array, and the receiver gets a zeroed one. */
static void *make_room(const struct link *link, void *array, size_t count, size_t size)
{
    return link->sending ? array : g_malloc0_n(count, size);
}

static void *pass_array(struct link *link, void *array, size_t count, size_t size)
{
    array = make_room(link, array, count + 1, size);
    if (count)
        pass(link, array, count * size);
    return array;
}

#define PASS_ARRAY(link, array, count) ((array) = pass_array(link, array, count, sizeof *(array)))

static void pass_text(struct link *link, char **text)
{
    size_t length = link->sending ? strlen(*text) : 0;
    PASS(link, length);
    PASS_ARRAY(link, *text, length);
}

static char **pass_texts(struct link *link, char **texts, size_t count)
{
    texts = make_room(link, texts, count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        pass_text(link, &texts[i]);
    return texts;
}

/* Passing a whole struct passes the sender's pointers too. Each is then replaced. */
static struct channel *pass_channels(struct link *link, struct channel *channels, size_t count)
{
    PASS_ARRAY(link, channels, count);
    for (size_t i = 0; i < count; i++) {
        PASS_ARRAY(link, channels[i].times, channels[i].key_count);
        PASS_ARRAY(link, channels[i].values, channel_value_count(&channels[i]));
    }
    return channels;
}

static void pass_animation(struct link *link, struct animation *animation)
{
    PASS(link, *animation);
    PASS_ARRAY(link, animation->nodes, animation->node_count);
    animation->node_names = pass_texts(link, animation->node_names, animation->node_count);
    PASS_ARRAY(link, animation->joint_nodes, animation->joint_count);
    PASS_ARRAY(link, animation->clips, animation->clip_count);
    for (size_t i = 0; i < animation->clip_count; i++) {
        struct clip *clip = &animation->clips[i];
        pass_text(link, &clip->name);
        clip->channels = pass_channels(link, clip->channels, clip->channel_count);
    }
}

/* Only what assimp_read fills: there are no tangents, morphs or materials. */
static void pass_rig(struct link *link, struct rig *rig)
{
    PASS(link, *rig);
    PASS_ARRAY(link, rig->positions, 3 * rig->vertex_count);
    if (rig->normals)
        PASS_ARRAY(link, rig->normals, 3 * rig->vertex_count);
    if (rig->uvs)
        PASS_ARRAY(link, rig->uvs, 2 * rig->vertex_count);
    PASS_ARRAY(link, rig->triangles, 3 * rig->triangle_count);
    PASS_ARRAY(link, rig->influence_offsets, rig->vertex_count + 1);
    PASS_ARRAY(link, rig->influence_joints, rig->influence_offsets[rig->vertex_count]);
    PASS_ARRAY(link, rig->influence_weights, rig->influence_offsets[rig->vertex_count]);
    PASS_ARRAY(link, rig->parents, rig->joint_count);
    PASS_ARRAY(link, rig->inverse_binds, 16 * rig->joint_count);
    PASS_ARRAY(link, rig->pose, 16 * rig->joint_count);
    rig->joint_names = pass_texts(link, rig->joint_names, rig->joint_count);
    rig->animation = make_room(link, rig->animation, 1, sizeof *rig->animation);
    pass_animation(link, rig->animation);
}

static void pass_notes(struct link *link, struct model_notes *notes)
{
    PASS(link, notes->unread);
    PASS(link, notes->mesh_count);
    PASS(link, notes->warning_count);
    PASS_ARRAY(link, notes->meshes, notes->mesh_count);
    for (size_t i = 0; i < notes->mesh_count; i++)
        pass_text(link, &notes->meshes[i].name);
    notes->warnings = pass_texts(link, notes->warnings, notes->warning_count);
}

static bool pass_outcome(struct link *link, bool read, struct rig *rig, struct model_notes *notes,
                         struct error *error)
{
    PASS(link, read);
    if (read) {
        pass_rig(link, rig);
        pass_notes(link, notes);
    } else {
        PASS(link, *error);
    }
    return read && !link->broken;
}

static rlim_t seconds_allowed(size_t file_size)
{
    return 10 + 2 * (file_size >> 20);
}

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur)
        setrlimit(resource, &(struct rlimit){most, limit.rlim_max});
}

static void confine(size_t file_size)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, seconds_allowed(file_size));
    /* On top of the address space that the child inherits. */
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        lower_limit(RLIMIT_AS, g_ascii_strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE) +
                                   (2ull << 30) + 256 * file_size);
}

static bool explain_death(int status, size_t file_size, struct error *error)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return FAIL(error,
                    "Assimp did not finish within the limit of %ju s; the file may be damaged",
                    (uintmax_t)seconds_allowed(file_size));
    return FAIL(error,
                "Assimp crashed on it (%s); the file may be damaged, so export it again, "
                "best as glTF",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no result");
}

/* Assimp opens an MD5 mesh's clip by itself. */
static bool guard_companion(const char *path, const struct assimp_format *format,
                            struct error *error)
{
    return !g_str_equal(format->extension, ".md5mesh") ||
           guard_input(phrase("%.*s.md5anim", (int)(strrchr(path, '.') - path), path), error);
}

bool assimp_read_apart(const char *path, GBytes *contents, struct rig *rig,
                       struct model_notes *notes, struct error *error)
{
    const struct assimp_format *format = assimp_find_format(path, error);
    if (!format || !guard_companion(path, format, error))
        return false;
    size_t file_size = g_bytes_get_size(contents);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    int cause = errno;
    struct link link = {.sending = child == 0};
    close(ends[!link.sending]);
    link.stream = fdopen(ends[link.sending], link.sending ? "w" : "r");
    if (child == 0) {
        confine(file_size);
        pass_outcome(&link, assimp_read(path, format, rig, notes, error), rig, notes, error);
        _exit(fclose(link.stream) != 0);
    }
    bool read = pass_outcome(&link, false, rig, notes, error);
    fclose(link.stream);
    if (child < 0)
        return FAIL(error, "cannot start a process for Assimp: %s", strerror(cause));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return link.broken ? explain_death(status, file_size, error) : read;
}
