/* Bends a bar of three vertices by a right angle at its middle. */
#include <skinlab.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    skinlab_mesh mesh = {.size = sizeof mesh, .vertex_count = 3, .joint_count = 2};
    mesh.positions = (const float[]){0, 0, 0, 1, 0, 0, 2, 0, 0};
    mesh.influence_offsets = (const uint32_t[]){0, 1, 3, 4};
    mesh.influence_joints = (const uint16_t[]){0, 0, 1, 1};
    mesh.influence_weights = (const float[]){1, 0.5f, 0.5f, 1};
    mesh.inverse_binds = (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                         1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1};
    skinlab_bound *bound;
    skinlab_message message;
    if (skinlab_bind(skinlab_find_kernel("auto"), &mesh, NULL, &bound, &message) != SKINLAB_OK)
        return fprintf(stderr, "%s\n", message.text), 1;
    const float pose[] = {1, 0, 0, 0, 0,  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                          0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1};
    float skinned[3][3];
    skinlab_output output = {.size = sizeof output, .positions = skinned};
    char *memory = malloc(bound->palette_size + bound->palette_alignment);
    void *palette =
        memory + bound->palette_alignment - (uintptr_t)memory % bound->palette_alignment;
    skinlab_pose(bound, pose, palette); /* these two calls, every frame */
    skinlab_skin(bound, palette, 0, mesh.vertex_count, &output, 0);
    for (int i = 0; i < 3; i++)
        printf("%g %g %g\n", skinned[i][0], skinned[i][1], skinned[i][2]);
    free(memory);
    skinlab_release(bound);
}
