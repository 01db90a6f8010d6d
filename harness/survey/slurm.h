/* What Slurm must be told so that a team's shards run on its nodes, and do not wait for good. */
#ifndef HARNESS_SURVEY_SLURM_H
#define HARNESS_SURVEY_SLURM_H

#include "harness/survey/survey.h"

/* As hosts_parse, but also takes ranges such as n[1-4]. */
GArray *slurm_parse_hosts(const char *list, struct error *error);

/* The cluster's nodes, for the next two. Fails unless the survey's hosts are among them. */
GArray *slurm_nodes(const struct survey *survey, struct error *error);

/* Whether a node of the team takes jobs. Names those that do not, here and in the team's log. */
bool slurm_team_can_run(const GArray *nodes, const struct team *team, warning_sink *warn);

/* For sbatch, run in the survey's folder. */
const char *slurm_flags(const GArray *nodes, const struct survey *survey, const struct team *team,
                        struct error *error);

/* Cancels all the survey's jobs; or only the queued ones of teams that can no longer run. */
void slurm_cancel(const struct survey *survey);
void slurm_cancel_stranded(const struct survey *survey, warning_sink *warn);

#endif
