/* Writes a test character to standard output, for the command tests, the fuzzer and the benchmark:
 *
 *     make_fbx ENCODING scaled|unbound|textured         an arm that bends, with that trait
 *     make_fbx ENCODING random SEED
 *     make_fbx ENCODING large RINGS KEYS                60 bones, with so many keys on every curve
 */
#include "character.h"

#include <stdio.h>
#include <string.h>

static struct character *make_arm(const char *trait)
{
    struct character *arm = character_arm();
    arm->rings = 9;
    arm->without_skin = strcmp(trait, "unbound") == 0;
    arm->texture = strcmp(trait, "textured") == 0 ? "maps\\weave.png" : NULL;
    arm->shape = arm->texture;
    ADD_CURVE(arm, 2, ROTATION, 2, {0, 0, 'U', {30, 0}}, {1, 80, 'L'});
    ADD_CURVE(arm, 3, ROTATION, 0, {0, 0, 'L'}, {1, 40, 'L'});
    if (strcmp(trait, "scaled") != 0)
        return arm;
    for (int i = 1; i < arm->model_count; i++)
        arm->models[i].inheritance = RRS;
    memcpy(arm->models[2].values[SCALING], (double[]){3, 3, 3}, sizeof(double[3]));
    arm->models[3].values[TRANSLATION][1] /= 3;
    ADD_CURVE(arm, 3, TRANSLATION, 1, {0, 2.0 / 3, 'U', {0.5f, 0}}, {0.5, 1, 'L'},
              {1, 2.0 / 3, 'L'});
    return arm;
}

static struct character *make_large(int rings, int key_count)
{
    struct character *large = character_arm();
    large->rings = rings;
    large->model_count = 61;
    large->height = 118;
    large->stop = (key_count - 1) / 30.0;
    g_autofree struct key *keys = g_new(struct key, (size_t)key_count);
    for (int bone = 1; bone < large->model_count; bone++) {
        g_autofree char *name = g_strdup_printf("bone%d", bone);
        if (bone > 1) {
            large->models[bone] = large->models[2];
            large->models[bone].parent = bone - 1;
        }
        large->models[bone].name = g_intern_string(name);
        for (int k = 0; k < 9; k++) {
            double rest = large->models[bone].values[k / 3][k % 3];
            for (int i = 0; i < key_count; i++)
                keys[i] = (struct key){
                    i / 30.0, rest + (k / 3 == ROTATION) * 30 * sin(0.05 * i * k + bone), 'L'};
            character_add_curve(large, bone, k / 3, k % 3, keys, (size_t)key_count);
        }
    }
    return large;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"text", "binary", "binary7500", "text6100", "binary6100"};
    enum encoding encoding = 0;
    while (argc > 2 && encoding < ENCODING_COUNT && strcmp(argv[1], names[encoding]) != 0)
        encoding++;
    if (argc < 3 || encoding == ENCODING_COUNT)
        return 2;
    int numbers[2] = {0};
    for (int i = 3; i < MIN(argc, 5); i++)
        numbers[i - 3] = (int)g_ascii_strtoll(argv[i], NULL, 10);
    SCOPED_CHARACTER *character = argc == 3   ? make_arm(argv[2])
                                  : argc == 4 ? character_random((guint32)numbers[0])
                                              : make_large(numbers[0], numbers[1]);
    g_autoptr(GBytes) bytes = character_write(character, encoding);
    return fwrite(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 1, stdout) != 1;
}
