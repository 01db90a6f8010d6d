/* Usage: add-face DATASET FOLDER
 * Writes the rig with morph targets: its own, or else those of `humanoid:morphs=50`. */
#include "datasets/dataset.h"
#include "datasets/directions.h"
#include "datasets/formats/rig_folder.h"
#include "datasets/generate/humanoid/face.h"

#include <stdio.h>

enum { TARGETS = 50, SEED = 1 };

int main(int count, char **arguments)
{
    if (count != 3)
        return fputs("usage: add-face DATASET FOLDER\n", stderr), 2;
    struct rig rig;
    struct error error;
    bool done = rig_read(arguments[1], 0, &rig, ignore_warning, &error) &&
                rig_derive_normals(&rig, &error) &&
                (rig.morphs.count || face_add_morphs(&rig, TARGETS, SEED, &error)) &&
                rig_folder_write(arguments[2], &rig, &error);
    rig_free(&rig);
    return done ? 0 : (fprintf(stderr, "%s\n", error.message), 2);
}
