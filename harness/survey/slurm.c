#include "harness/survey/slurm.h"

#include <stdio.h>

#include "harness/survey/process.h"
#include "support/output_file.h"
#include "support/text.h"

/* A node as a member of one partition. Strings are interned. */
struct node {
    const char *name, *partition;
    bool usual;          /* a job that names no partition goes here */
    const char *trouble; /* why it takes no jobs, or NULL */
};

GArray *slurm_parse_hosts(const char *list, struct error *error)
{
    if (!strchr(list, '[') || g_file_test(list, G_FILE_TEST_EXISTS))
        return hosts_parse(list, error);
    g_autofree char *names =
        process_output(phrase("scontrol -- show hostnames %s", quoted(list)), error);
    return names ? hosts_parse(names, error) : NULL;
}

/* The user's choice of partitions, as sbatch reads it; or NULL. */
static const char *chosen_partitions(void)
{
    const char *list = g_getenv("SBATCH_PARTITION");
    return list && *list ? list : NULL;
}

static bool is_out_of_service(const char *state)
{
    static const char *const starts[] = {"down", "drain", "fail", "future", "inval"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(state, starts[i]))
            return true;
    return false;
}

/* From "NODE PARTITION AVAILABILITY STATE", where a star ends the default partition. A node that is
 * busy, reserved or powered off will take jobs in time. */
static void add_node(GArray *nodes, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (g_strv_length(words) < 4)
        return;
    bool usual = g_str_has_suffix(words[1], "*") || chosen_partitions();
    struct node node = {g_intern_string(words[0]),
                        phrase("%.*s", (int)strcspn(words[1], "*"), words[1]), usual, NULL};
    if (is_out_of_service(words[3]))
        node.trouble = phrase("is %.*s", (int)strspn(words[3], G_CSET_a_2_z), words[3]);
    else if (strcmp(words[2], "up") != 0)
        node.trouble = phrase("is in the partition %s, which is %s", node.partition, words[2]);
    g_array_append_val(nodes, node);
}

/* The best way to the node, or with NULL to any usual one: one that works, and then a usual one. */
static const struct node *find_node(const GArray *nodes, const char *name)
{
    const struct node *best = NULL;
    for (guint i = 0; i < nodes->len; i++) {
        const struct node *node = &g_array_index(nodes, struct node, i);
        if ((name ? node->name == name : node->usual) &&
            (!best || best->trouble || (node->usual && !node->trouble)))
            best = node;
    }
    return best;
}

GArray *slurm_nodes(const struct survey *survey, struct error *error)
{
    const char *chosen = chosen_partitions();
    g_autofree char *text = process_output(
        phrase("sinfo -hNo '%%N %%P %%a %%T' %s", chosen ? phrase("-p %s", quoted(chosen)) : "-a"),
        error);
    if (!text)
        return NULL;
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(struct node));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_node(nodes, *line);
    for (guint i = 0; i < survey->hosts->len; i++) {
        const char *name = g_array_index(survey->hosts, struct host, i).login;
        if (!find_node(nodes, name)) {
            error_set(error, "Slurm has no node %s%s; `sinfo -N` lists them", name,
                      chosen ? phrase(" in SBATCH_PARTITION=%s", chosen) : "");
            return NULL;
        }
    }
    return g_steal_pointer(&nodes);
}

static const char *member_name(const struct team *team, guint index)
{
    return team->hosts->len ? g_array_index(team->hosts, struct host, index).login : NULL;
}

bool slurm_team_can_run(const GArray *nodes, const struct team *team, warning_sink *warn)
{
    bool any = false;
    for (guint i = 0; i < MAX(team->hosts->len, 1); i++) {
        /* With no default partition there is no usual node, and sbatch will say so. */
        const struct node *node = find_node(nodes, member_name(team, i));
        any |= !node || !node->trouble;
        if (!node || !node->trouble || !warn)
            continue;
        const char *text =
            phrase("Slurm's node %s %s, and %s; see `sinfo -R`", node->name, node->trouble,
                   team->hosts->len ? "is left out" : "no other takes jobs");
        warn("%s", text);
        FILE *log = fopen(phrase("%s/" SCHEDULER_LOG, team->folder), "ae");
        if (log) {
            fprintf(log, "%s\n", text);
            fclose(log);
        }
    }
    return any;
}

/* --nodelist would ask for all of a team's nodes at once, so the others are excluded instead. They
 * go in a file, since a large cluster's names outgrow an argument. */
static const char *exclude_others(const GArray *nodes, const struct team *team, struct error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < team->hosts->len; i++)
        g_hash_table_add(seen, (void *)member_name(team, i));
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const char *name = g_array_index(nodes, struct node, i).name;
        if (g_hash_table_add(seen, (void *)name))
            g_string_append_printf(others, "%s\n", name);
    }
    if (others->len == 0)
        return "";
    return output_write(phrase("%s/excluded-nodes", team->folder), others->str, others->len, error)
               ? phrase("--exclude=shards/%s/excluded-nodes", team->name)
               : NULL;
}

/* Of the team's working nodes. One that is outside the usual partition gets all of its own, since
 * Slurm knows best which of them the user may use. */
static const char *partition_flag(const GArray *nodes, const struct team *team)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < team->hosts->len; i++) {
        const struct node *best = find_node(nodes, member_name(team, i));
        for (guint n = 0; n < nodes->len; n++) {
            const struct node *node = &g_array_index(nodes, struct node, n);
            if (node->name == best->name && !node->trouble && node->usual == best->usual &&
                g_hash_table_add(seen, (void *)node->partition))
                g_string_append_printf(list, "%s%s",
                                       list->len ? "," : "--partition=", node->partition);
        }
    }
    return list->len ? quoted(list->str) : "";
}

const char *slurm_flags(const GArray *nodes, const struct survey *survey, const struct team *team,
                        struct error *error)
{
    const char *place = team->hosts->len == 0   ? ""
                        : team->hosts->len == 1 ? phrase("--nodelist=%s", member_name(team, 0))
                                                : exclude_others(nodes, team, error);
    /* Slurm reads the log's whole path as a pattern, the working folder included. */
    g_autofree char *folder = g_canonicalize_filename(team->folder, NULL);
    g_autoptr(GString) logs = g_string_new(folder);
    g_string_replace(logs, "%", "%%", 0);
    return place ? phrase("--job-name=skinlab-%s --comment=%s --nodes=1 --exclusive --mem=0 "
                          "--no-requeue --open-mode=append --output=%s/%%a.log %s %s",
                          survey->id, team->name, quoted(logs->str), partition_flag(nodes, team),
                          place)
                 : NULL;
}

void slurm_cancel(const struct survey *survey)
{
    struct error ignored;
    g_free(process_output(phrase("scancel --name=skinlab-%s", survey->id), &ignored));
}

/* A controller that does not answer now is asked again later. */
void slurm_cancel_stranded(const struct survey *survey, warning_sink *warn)
{
    struct error ignored;
    g_autofree char *queue = process_output(
        phrase("squeue -ah --name=skinlab-%s --states=PENDING -o ' %%k %%F'", survey->id),
        &ignored);
    g_autoptr(GArray) nodes = queue && *queue ? slurm_nodes(survey, &ignored) : NULL;
    for (size_t i = 0; nodes && i < survey->team_count; i++) {
        const struct team *team = &survey->teams[i];
        const char *key = phrase(" %s ", team->name), *line = strstr(queue, key);
        if (!line || slurm_team_can_run(nodes, team, NULL))
            continue;
        slurm_team_can_run(nodes, team, warn);
        long job = strtol(line + strlen(key), NULL, 10);
        g_free(process_output(phrase("scancel --state=PENDING %ld", job), &ignored));
    }
}
