#!/usr/bin/env bats
# The FBX files that repairs write, as Blender poses them. It reads only binary version 7.

load ../../../helpers
load meshes

# blender_poses FBX: at the last key, 1 s in, and in the file's centimetres. There `hand` is back
# at its own place, which matters because Blender joins it to `lower` and ignores its translation.
blender_poses() {
    blender --background --factory-startup --python-exit-code 1 --python-expr "import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath='$1', anim_offset=0, global_scale=100)
bpy.context.scene.frame_set(bpy.context.scene.render.fps)
bpy.ops.wm.obj_export(filepath='blender.obj', forward_axis='Y', up_axis='Z')"
}

@test "Blender poses the mended file as we pose the scaled one" {
    need_program blender
    make_fbx binary scaled >arm.fbx
    skinlab rig fix-scale arm.fbx -o mended.fbx
    skinlab pose arm.fbx --time 1 -o right.obj
    blender_poses mended.fbx
    same_mesh right.obj blender.obj
}

@test "Blender takes the skin that bind added" {
    need_program blender
    need_solvers
    make_fbx binary7500 unbound >arm.fbx
    skinlab rig bind arm.fbx --solver distance -o bound.fbx
    skinlab rig bind arm.fbx --solver distance -o bound
    skinlab pose bound --time 1 -o right.obj
    blender_poses bound.fbx
    same_mesh right.obj blender.obj
}
