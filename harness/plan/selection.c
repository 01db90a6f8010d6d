#include "harness/plan/selection.h"

#include "support/flag.h"

static const struct flag {
    const char *name, *value, *help;
} flags[SELECT_FLAG_COUNT] = {
    [SELECT_KERNEL] = {"kernel", "LIST", "Names or globs; by default all"},
    [SELECT_DATASET] =
        {"dataset", "SPEC",
         "A rig folder, a model file, or as humanoid:vertices=1k..16M; one per flag"},
    [SELECT_CLIPS] = {"clips", "FILE", "Pose the datasets by this file's clips; one per flag"},
    [SELECT_THREADS] = {"threads", "LIST",
                        "Counts, max, or as 1..max; by default 1, and max for threaded"},
    [SELECT_PLUGIN] = {"plugin", "FILE", "More kernels, as a .c, .cpp or .so file; one per flag"},
    [SELECT_CC] = {"cc", "LIST", "The compilers for such a source; by default cc or c++"},
    [SELECT_CFLAGS] = {"cflags", "FLAGS", "Flags for them, after -O2; one set per flag"},
    [SELECT_TOLERANCE] = {"tolerance", "FACTOR", "On the tolerance, to admit lossy kernels"},
    [SELECT_DIRECTION_TOLERANCE] = {"direction-tolerance", "FACTOR",
                                    "The same for normals and tangents alone"},
    [SELECT_REPETITIONS] = {"repetitions", "N", "Per case"},
    [SELECT_MIN_TIME] = {"min-time", "SECONDS", "Per repetition"},
    [SELECT_TIMEOUT] = {"timeout", "SECONDS", "Before a kernel counts as hung on a small mesh"},
    [SELECT_PRESET] = {"preset", "NAME", "quick, full or survey"},
    [SELECT_PLAN] = {"plan", "FILE", "A JSON plan"},
};

static struct flag flag_of(enum selection_flag flag)
{
    if (flags[flag].name)
        return flags[flag];
    const struct axis *axis = &axes[flag - SELECT_AXES];
    g_autofree char *values = axis->help ? NULL : g_strjoinv(", ", (char **)axis->values);
    return (struct flag){axis->flag, "LIST", axis->help ? axis->help : g_intern_string(values)};
}

const char *selection_flag_name(enum selection_flag flag)
{
    return flag_of(flag).name;
}

/* GLib gives a callback no context of ours. */
static struct selection *being_parsed;

static gboolean switch_on(const char *option, G_GNUC_UNUSED const char *value,
                          G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (strcmp(option + 2, axes[axis].flag) == 0 && !being_parsed->values[SELECT_AXES + axis])
            being_parsed->values[SELECT_AXES + axis] = g_strdupv((char *[]){"on", NULL});
    return TRUE;
}

const GOptionEntry *selection_flags(struct selection *selection)
{
    being_parsed = selection;
    static GOptionEntry entries[SELECT_FLAG_COUNT + 2];
    GOptionEntry *entry = entries;
    for (int flag = 0; flag < SELECT_FLAG_COUNT; flag++) {
        *entry++ = (GOptionEntry){.long_name = flag_of(flag).name,
                                  .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                  .arg_data = &selection->values[flag],
                                  .description = flag_of(flag).help,
                                  .arg_description = flag_of(flag).value};
        if (!flags[flag].name && axes[flag - SELECT_AXES].is_switch)
            entry[-1] = (GOptionEntry){
                flag_of(flag).name, 0,   G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, switch_on,
                flag_of(flag).help, NULL};
        if (flag == SELECT_DATASET)
            *entry++ = (GOptionEntry){.long_name = "scene",
                                      .arg_data = &selection->scene,
                                      .description = "Skin all the datasets in turn, as one case"};
    }
    return entries;
}

char **selection_list(const struct selection *selection, enum selection_flag flag)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **value = selection->values[flag]; value && *value; value++) {
        g_auto(GStrv) items = g_strsplit(*value, ",", -1);
        bool any = false;
        for (char **item = items; *item; item++) {
            if (*g_strstrip(*item)) {
                g_strv_builder_add(list, *item);
                any = true;
            }
        }
        if (!any) /* kept, to be refused: an unset shell variable must not mean the default */
            g_strv_builder_add(list, "");
    }
    return g_strv_builder_end(list);
}

bool selection_is_empty(const struct selection *selection)
{
    for (int flag = 0; flag < SELECT_FLAG_COUNT; flag++)
        if (selection->values[flag])
            return false;
    return !selection->scene;
}

void selection_clear(struct selection *selection)
{
    for (int flag = 0; flag < SELECT_FLAG_COUNT; flag++)
        g_strfreev(selection->values[flag]);
    *selection = (struct selection){0};
}

static bool add_jobs(const struct selection *sweep, size_t axis, struct job job, GArray *jobs,
                     struct error *error)
{
    if (axis == AXIS_COUNT) {
        g_array_append_val(jobs, job);
        return jobs->len <= MOST_GROUPS ||
               FAIL(error, "the selection has over %d combinations: shorten a list", MOST_GROUPS);
    }
    enum selection_flag flag = (enum selection_flag)(SELECT_AXES + axis);
    g_auto(GStrv) list = selection_list(sweep, flag);
    if (!*list)
        return add_jobs(sweep, axis + 1, job, jobs, error);
    for (char **text = list; *text; text++) {
        size_t value;
        if (axes[axis].values
                ? !flag_choice(axes[axis].flag, *text, axes[axis].values, &value, error)
                : !flag_count(axes[axis].flag, *text, 1, axes[axis].most, &value, error))
            return false;
        job_set(&job, axis, (unsigned)value);
        if (!add_jobs(sweep, axis + 1, job, jobs, error))
            return false;
    }
    return true;
}

GArray *selection_jobs(const struct selection *sweep, struct error *error)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    return add_jobs(sweep, 0, job_default(), jobs, error) ? g_steal_pointer(&jobs) : NULL;
}
