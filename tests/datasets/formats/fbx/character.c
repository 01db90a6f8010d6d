#include "character.h"

#include <string.h>

static struct model plain_model(const char *name, int parent, double height)
{
    return (struct model){name, parent, RSRS,
                          .values = {[TRANSLATION] = {0, height, 0},
                                     [SCALING] = {1, 1, 1},
                                     [GEOMETRIC_SCALING] = {1, 1, 1}}};
}

struct character *character_arm(void)
{
    struct character *arm = g_new0(struct character, 1);
    arm->model_count = 4;
    arm->models[0] = plain_model("skin", -1, 0);
    arm->models[1] = plain_model("upper", -1, 0);
    arm->models[2] = plain_model("lower", 1, 2);
    arm->models[3] = plain_model("hand", 2, 2);
    arm->rings = 3;
    arm->height = 4;
    arm->stop = 1;
    return arm;
}

struct curve *character_add_curve(struct character *character, int model, enum property property,
                                  int axis, const struct key *keys, size_t key_count)
{
    struct curve *curve = &character->curves[character->curve_count++];
    *curve = (struct curve){model, property, axis, .key_count = key_count,
                            .keys = g_memdup2(keys, key_count * sizeof *keys)};
    return curve;
}

/* About as far from the plain value as an artist would go. */
static double random_value(GRand *random, enum property property)
{
    double share = g_rand_double_range(random, -1, 1);
    if (property == SCALING || property == GEOMETRIC_SCALING)
        return pow(2, share);
    bool angle = property == ROTATION || property == PRE_ROTATION || property == POST_ROTATION ||
                 property == GEOMETRIC_ROTATION;
    return angle ? 170 * share : share;
}

static void add_random_curves(struct character *character, GRand *random, int model,
                              enum property property, bool alike)
{
    struct key keys[3];
    for (int axis = 0; axis < 3; axis++) {
        double sign =
            property == SCALING ? copysign(1, character->models[model].values[SCALING][axis]) : 1;
        for (int i = 0; i < 3 && !(alike && axis); i++) {
            keys[i] = (struct key){0.5 * i + g_rand_int_range(random, 0, 16) / 64.0,
                                   (float)random_value(random, property),
                                   "LLUUC"[g_rand_int_range(random, 0, 5)]};
            for (int side = 0; side < 2; side++)
                keys[i].slopes[side] = (float)random_value(random, property);
        }
        if (!alike && g_rand_boolean(random))
            continue;
        struct curve *curve = character_add_curve(character, model, property, axis, keys, 3);
        for (struct key *key = curve->keys; key < curve->keys + 3; key++)
            *key = (struct key){key->seconds,
                                sign * key->value,
                                key->kind,
                                {(float)sign * key->slopes[0], (float)sign * key->slopes[1]}};
    }
}

struct character *character_random(guint32 seed)
{
    bool even = !(seed & UNEVEN_SCALES);
    static const char *const names[] = {"skin", "a", "b", "c", "d", "e"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct character *character = character_arm();
    character->rings = 7;
    character->model_count = G_N_ELEMENTS(names);
    character->start = 0.125;
    character->stop = 1.25;
    for (int i = 0; i < character->model_count; i++) {
        struct model *model = &character->models[i];
        *model = plain_model(names[i], i < 2 ? -1 : g_rand_int_range(random, MAX(1, i - 2), i), 1);
        model->inheritance = g_rand_int_range(random, 0, 3);
        model->order = g_rand_int_range(random, 0, 6);
        for (enum property property = 0; property < PROPERTIES; property++) {
            bool given = g_rand_int_range(random, 0, property <= SCALING ? 4 : 2);
            given &= seed & PIVOTS || property < ROTATION_OFFSET || property > SCALING_PIVOT;
            for (int k = 0; k < 3 && given; k++)
                model->values[property][k] = even && k && property == SCALING
                                                 ? model->values[property][0]
                                                 : random_value(random, property);
        }
        if (seed & MIRRORS && !g_rand_int_range(random, 0, 4))
            model->values[SCALING][g_rand_int_range(random, 0, 3)] *= -1;
        for (enum property property = 0; i && property <= SCALING; property++)
            if (g_rand_boolean(random))
                add_random_curves(character, random, i, property, even && property == SCALING);
    }
    return character;
}

void character_free(struct character *character)
{
    for (int i = 0; i < character->curve_count; i++)
        g_free(character->curves[i].keys);
    g_free(character);
}

void character_point(const struct character *character, int point, double position[3])
{
    int ring = point / 4;
    position[0] = (double[]){0.5, -0.5, -0.5, 0.5}[point % 4];
    position[1] = character->height * ring / (character->rings - 1);
    position[2] = point % 4 < 2 ? 0.5 : -0.5;
}

double character_weight(const struct character *character, int point, int model)
{
    int ring = point / 4;
    double place = 1 + (double)ring * (character->model_count - 2) / (character->rings - 1);
    return ring < character->rings - character->unweighted_rings ? fmax(1 - fabs(place - model), 0)
                                                                 : 0;
}

static double curve_value(const struct curve *curve, double seconds)
{
    const struct key *key = curve->keys, *last = key + curve->key_count - 1;
    while (key < last && key[1].seconds <= seconds)
        key++;
    if (key == last || seconds <= key->seconds || key->kind == 'C')
        return key->value;
    double span = key[1].seconds - key->seconds, t = (seconds - key->seconds) / span;
    if (key->kind == 'L')
        return key->value + t * (key[1].value - key->value);
    return key->value + t * t * (3 - 2 * t) * (key[1].value - key->value) +
           span * t * (1 - t) * ((1 - t) * key->slopes[0] - t * key->slopes[1]);
}

static struct model model_at(const struct character *character, int number, double seconds)
{
    struct model model = character->models[number];
    for (const struct curve *curve = character->curves;
         curve < character->curves + character->curve_count && !isnan(seconds); curve++)
        if (curve->model == number && curve->property < PROPERTIES && !curve->layer)
            model.values[curve->property][curve->axis] = curve_value(curve, seconds);
    return model;
}

static struct affine times(struct affine a, struct affine b)
{
    return affine_multiply(&a, &b);
}

static struct affine inverse(struct affine affine)
{
    return affine_inverse(&affine);
}

static struct affine scaling(const double *v)
{
    return (struct affine){{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}};
}

static struct affine shift(const double *v)
{
    return (struct affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {v[0], v[1], v[2]}}};
}

static struct affine turn(const double degrees[3], int order)
{
    struct affine whole = shift((double[3]){0});
    for (const char *name = (const char *[]){"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}[order];
         *name; name++) {
        int axis = *name - 'X', a = (axis + 1) % 3, b = (axis + 2) % 3;
        struct affine one = shift((double[3]){0});
        one.columns[a][a] = one.columns[b][b] = cos(degrees[axis] * G_PI / 180);
        one.columns[a][b] = sin(degrees[axis] * G_PI / 180);
        one.columns[b][a] = -one.columns[a][b];
        whole = times(one, whole);
    }
    return whole;
}

/* `*scale` is what acts along the model's own axes, and `*above` the part of that from others. */
static struct affine global_of(const struct character *character, int number, double seconds,
                               struct affine *scale, struct affine *above)
{
    struct model model = model_at(character, number, seconds);
    double(*v)[3] = model.values;
    struct affine rotation = times(times(turn(v[PRE_ROTATION], 0), turn(v[ROTATION], model.order)),
                                   inverse(turn(v[POST_ROTATION], 0)));
    const struct affine steps[] = {shift(v[ROTATION_OFFSET]),
                                   shift(v[ROTATION_PIVOT]),
                                   rotation,
                                   inverse(shift(v[ROTATION_PIVOT])),
                                   shift(v[SCALING_OFFSET]),
                                   shift(v[SCALING_PIVOT]),
                                   scaling(v[SCALING]),
                                   inverse(shift(v[SCALING_PIVOT]))};
    struct affine local = shift(v[TRANSLATION]), parent_scale, parent_above;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        local = times(local, steps[i]);
    *scale = scaling(v[SCALING]);
    *above = shift((double[3]){0});
    if (model.parent < 0)
        return local;
    struct affine parent =
        global_of(character, model.parent, seconds, &parent_scale, &parent_above);
    if (model.inheritance == RSRS)
        return times(parent, local);
    *above = model.inheritance == RRSS ? parent_scale : parent_above;
    *scale = times(*above, *scale);
    return times(times(times(parent, shift(local.columns[3])), inverse(parent_scale)),
                 times(rotation, *scale));
}

struct affine character_global(const struct character *character, int model, double seconds)
{
    return global_of(character, model, seconds, &(struct affine){0}, &(struct affine){0});
}

void character_pose(const struct character *character, int point, double seconds, double posed[3])
{
    const double(*v)[3] = character->models[0].values;
    struct affine geometric =
        times(times(shift(v[GEOMETRIC_TRANSLATION]), turn(v[GEOMETRIC_ROTATION], 0)),
              scaling(v[GEOMETRIC_SCALING]));
    struct affine bound = times(character_global(character, 0, NAN), geometric);
    double position[3], moved[3];
    character_point(character, point, position);
    memset(posed, 0, sizeof moved);
    for (int bone = 1; bone < character->model_count; bone++) {
        struct affine skin = times(times(character_global(character, bone, seconds),
                                         inverse(character_global(character, bone, NAN))),
                                   bound);
        affine_apply(&skin, position, 1, moved);
        vector_add_scaled(posed, character_weight(character, point, bone), moved);
    }
}
