/* Which joints of a template answer to which of a target.
 *
 * Skeletons differ in how many joints they spend on a spine, an arm or a face. So joints are
 * matched in groups, each named by one of the target's joints: the template's weights are added up
 * over a group, and shared out among the target's bones in it. */
#ifndef RIGGING_WEIGHTS_TEMPLATES_MATCH_H
#define RIGGING_WEIGHTS_TEMPLATES_MATCH_H

#include "rigging/weights/templates/warp.h"

typedef struct template_match {
    struct figure *template; /* borrowed; the solver that uses it moves its surface */
    const struct figure *target;
    int32_t *template_groups, *target_groups; /* by joint */
    struct goal *goals;                       /* of the template's joints */
    struct similarity whole;                  /* from the template's frame to the target's */
} TemplateMatch;

/* By equal names, else by roles, and then by the JSON file `map`, which may be NULL. Fails, with
 * the reason, where the template does not fit. */
struct template_match *match_create(struct figure *template, const struct figure *target,
                                    const char *map, struct error *error);

void match_free(struct template_match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemplateMatch, match_free)

/* For match.c. Pairs the joints of each role and side, or says why the two are not alike. */
bool match_by_roles(struct template_match *match, struct error *error);

#endif
