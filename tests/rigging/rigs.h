/* Rigs for the tests of rigging/. */
#ifndef TESTS_RIGGING_RIGS_H
#define TESTS_RIGGING_RIGS_H

#include "rigging/bind_pose.h"
#include "rigging/check/check.h"
#include "rigging/check/stress.h"
#include "rigging/repair/repair.h"
#include "rigging/roles.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct rig read_rig(const char *spec);

/* Skips the test where the real rigs are absent. `path` starts at their folder. */
struct rig read_real_rig(const char *path);

/* The same, but gives the whole path, for g_free. */
char *real_path(const char *path);

struct rig copy_rig(const struct rig *rig);
int joint_named(const struct rig *rig, const char *name);
struct rig_faults faults_of(const struct rig *rig);
struct strain strain_of(const struct rig *rig, struct trial trial);

/* The largest distance between the posed vertices of two normalised rigs, over the diagonal. With
 * `only`, of the vertices that it flags. */
double posed_difference(const struct rig *a, const float *a_pose, const struct rig *b,
                        const float *b_pose, const bool *only);

bool same_influences(const struct rig *a, const struct rig *b, size_t vertex);

/* Scales the whole of a rig that is posed by its inverse binds, and makes z its up axis. */
void change_unit_and_axes(struct rig *rig, double unit);

#endif
