/* A survey folder; docs/surveys.md has its layout.
 *
 * A plan is cut into shards. A team is the hosts that run each shard once between them: one host,
 * or with `split` all that share a label. What is done is whatever has a whole result file, so
 * nothing else needs recording, and nothing is lost however a survey ends. Strings are interned. */
#ifndef HARNESS_SURVEY_SURVEY_H
#define HARNESS_SURVEY_SURVEY_H

#include <cJSON.h>

#include "harness/survey/hosts.h"

#define SURVEY_FORMAT 1
#define MOST_SHARDS 1000 /* Slurm's default limit on an array */

/* In a team's folder: what Slurm, GNU Parallel and ssh said. */
#define SCHEDULER_LOG "scheduler.log"

enum via { VIA_LOCAL, VIA_SLURM, VIA_PARALLEL };

/* By enum via, ending in NULL. */
extern const char *const via_names[];

struct shard {
    const char *file; /* its whole result, or NULL */
    const char *host; /* that made that file */
    const char *log;  /* of the last try, or NULL if there was none */
    bool finding;     /* a kernel was wrong, crashed or hung */
    bool starved;     /* memory ran out in a case */
    size_t measured;  /* cases */
};

struct team {
    const char *name, *folder, *label;
    GArray *hosts;        /* of struct host; empty where Slurm chooses */
    struct shard *shards; /* shard K, counted from 1, is at K - 1 */
    size_t shard_count, shards_done;
};

struct survey {
    const char *folder;
    int lock;

    /* As in survey.json. */
    const char *id; /* names its jobs, and its folder on hosts */
    enum via via;
    bool split;
    size_t shard_count;
    GArray *hosts; /* of struct host; may be empty */
    cJSON *plan;   /* with paths from the kit's folder */

    struct team *teams; /* from survey_scan */
    size_t team_count;
};

/* What the folder holds; or, with no plan, a new survey if the folder is absent or empty. */
struct survey *survey_open(const char *folder, struct error *error);
void survey_free(struct survey *survey);
typedef struct survey Survey;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Makes the folder, keeps other runs out of it until survey_free, and writes survey.json. */
bool survey_claim(struct survey *survey, struct error *error);
/* Whether another process has claimed it. */
bool survey_is_running(const struct survey *survey);

/* Forms the teams and finds what they have done. Changes no file. */
void survey_scan(struct survey *survey);
void survey_forget_teams(struct survey *survey);

/* The result files in a team's folder, whole or not. */
size_t team_count_files(const struct team *team);
/* Removes what earlier tries left of the shards that are not done. */
bool team_clear_unfinished(const struct team *team, struct error *error);

/* Writes results/HOST.json from the shards that survey_scan found. */
bool survey_merge(const struct survey *survey, warning_sink *warn, struct error *error);

/* With its parents. */
bool make_folder(const char *path, struct error *error);

#endif
