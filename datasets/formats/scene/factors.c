#include "datasets/formats/scene/factors.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const struct affine identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* A 3x3 as turn x scale x shear, where the shear is 1 on its diagonal and 0 below. */
struct factors {
    double turn[4], scale[3];
    double shear[3]; /* y by z, x by z, x by y: the one at index k leaves axis k alone */
};

static void store_turn(double axes[3][3], double q[4])
{
    double x = axes[0][0], y = axes[1][1], z = axes[2][2];
    /* Row k is the quaternion times four times its component k; the largest is the most exact. */
    double rows[4][4] = {
        {1 + x - y - z, axes[0][1] + axes[1][0], axes[0][2] + axes[2][0], axes[1][2] - axes[2][1]},
        {axes[0][1] + axes[1][0], 1 - x + y - z, axes[1][2] + axes[2][1], axes[2][0] - axes[0][2]},
        {axes[0][2] + axes[2][0], axes[1][2] + axes[2][1], 1 - x - y + z, axes[0][1] - axes[1][0]},
        {axes[1][2] - axes[2][1], axes[2][0] - axes[0][2], axes[0][1] - axes[1][0], 1 + x + y + z}};
    int best = 3;
    for (int k = 0; k < 3; k++)
        best = rows[k][k] > rows[best][best] ? k : best;
    for (int k = 0; k < 4; k++)
        q[k] = rows[best][k] / (2 * sqrt(rows[best][best]));
}

/* The first of these directions that is not zero, made perpendicular to `across` and unit. */
static void choose_axis(const double wanted[3], const double derived[3], const double across[3],
                        double axis[3])
{
    const double *choices[] = {wanted, derived, identity.columns[0], identity.columns[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        memcpy(axis, choices[i], sizeof(double[3]));
        vector_add_scaled(axis, -vector_dot(axis, across), across);
        if (vector_normalise(axis) > 1e-9 * vector_length(choices[i]))
            return;
    }
}

/* Gram-Schmidt. A mirror is put on x. */
static struct factors factorise(const struct affine *affine)
{
    const double(*columns)[3] = affine->columns;
    double axes[3][3], derived[3], first[3] = {0};
    vector_add_scaled(first, affine_determinant(affine) < 0 ? -1 : 1, columns[0]);
    vector_cross(columns[1], columns[2], derived);
    choose_axis(first, derived, (double[3]){0}, axes[0]);
    vector_cross(columns[2], axes[0], derived);
    choose_axis(columns[1], derived, axes[0], axes[1]);
    vector_cross(axes[0], axes[1], axes[2]);
    struct factors factors;
    store_turn(axes, factors.turn);
    for (int k = 0; k < 3; k++)
        factors.scale[k] = vector_dot(axes[k], columns[k]);
    for (int k = 0; k < 3; k++) {
        int row = k == 0, column = k == 2 ? 1 : 2;
        double scale = factors.scale[row];
        factors.shear[k] = scale != 0 ? vector_dot(axes[row], columns[column]) / scale : 0;
    }
    return factors;
}

bool has_shear(const struct affine *affine)
{
    /* Matrices are often printed to five or six digits, which shears them by about 1e-5. */
    for (int k = 0; k < 3; k++) {
        const double *a = affine->columns[k], *b = affine->columns[(k + 1) % 3];
        if (fabs(vector_dot(a, b)) > 3e-5 * vector_length(a) * vector_length(b))
            return true;
    }
    return false;
}

struct affine affine_turn(const double direction[3], double radians)
{
    double axis[3] = {direction[0], direction[1], direction[2]};
    if (vector_normalise(axis) == 0)
        return identity;
    struct affine turn = {0};
    for (int k = 0; k < 3; k++) {
        double across[3];
        vector_cross(axis, identity.columns[k], across);
        turn.columns[k][k] = cos(radians);
        vector_add_scaled(turn.columns[k], sin(radians), across);
        vector_add_scaled(turn.columns[k], (1 - cos(radians)) * axis[k], axis);
    }
    return turn;
}

/* A shear by h in a plane is a turn by atan(1 / s), a scale by (s, 1 / s) and a turn by -atan(s),
 * where s - 1 / s = h. Each link takes the last turn of one shear and the start of the next. */
void affine_split(const struct affine *affine, size_t link, size_t link_count, double parts[3][4])
{
    struct factors factors = factorise(affine);
    memset(parts, 0, sizeof(double[3][4]));
    if (link_count == 1 || link == 0) {
        memcpy(parts[CHANNEL_TRANSLATION], affine->columns[3], sizeof(double[3]));
        memcpy(parts[CHANNEL_ROTATION], factors.turn, sizeof factors.turn);
        memcpy(parts[CHANNEL_SCALE], factors.scale, sizeof factors.scale);
        return;
    }
    struct affine turn = identity;
    double *scale = parts[CHANNEL_SCALE];
    scale[0] = scale[1] = scale[2] = 1;
    for (size_t k = MAX(link, 2) - 2; k < MIN(link, 3); k++) {
        double h = factors.shear[k], s = h / 2 + sqrt(1 + h * h / 4);
        bool starts = k == link - 1;
        /* From x towards z is a negative turn about y. */
        struct affine next =
            affine_turn(identity.columns[k], (k == 1 ? -1 : 1) * (starts ? atan(1 / s) : -atan(s)));
        turn = affine_multiply(&turn, &next);
        if (starts) {
            scale[k == 0] = s;
            scale[k == 2 ? 1 : 2] = 1 / s;
        }
    }
    store_turn(turn.columns, parts[CHANNEL_ROTATION]);
}

struct node affine_link(const struct affine *affine, size_t link, size_t link_count, int32_t parent)
{
    double parts[3][4];
    affine_split(affine, link, link_count, parts);
    struct node node = node_identity(parent);
    vector_store(parts[CHANNEL_TRANSLATION], node.translation);
    vector_store(parts[CHANNEL_SCALE], node.scale);
    for (int k = 0; k < 4; k++)
        node.rotation[k] = (float)parts[CHANNEL_ROTATION][k];
    return node;
}

struct affine affine_blend(const struct affine *from, const struct affine *to, double share)
{
    struct factors a = factorise(from), b = factorise(to);
    double cosine = vector_dot(a.turn, b.turn) + a.turn[3] * b.turn[3], q[4];
    double angle = acos(fmin(fabs(cosine), 1));
    double first = angle > 1e-6 ? sin((1 - share) * angle) : 1 - share;
    double second = copysign(angle > 1e-6 ? sin(share * angle) : share, cosine);
    for (int k = 0; k < 4; k++)
        q[k] = first * a.turn[k] + second * b.turn[k];
    struct affine turn = affine_turn(q, 2 * atan2(vector_length(q), q[3])), rest = {0};
    for (int k = 0; k < 3; k++) {
        rest.columns[k][k] = a.scale[k] + share * (b.scale[k] - a.scale[k]);
        turn.columns[3][k] =
            from->columns[3][k] + share * (to->columns[3][k] - from->columns[3][k]);
    }
    for (int k = 0; k < 3; k++)
        rest.columns[k == 2 ? 1 : 2][k == 0] =
            rest.columns[k == 0][k == 0] * (a.shear[k] + share * (b.shear[k] - a.shear[k]));
    return affine_multiply(&turn, &rest);
}
