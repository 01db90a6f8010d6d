"""blender -b -P blender_oracle.py -- GLB SECONDS OUT.obj

Writes the vertices as Blender poses them in the first clip, and a comment for each of the bones,
shape keys and images that it found.
"""
import sys

import bpy
import numpy

# The glTF importer of Debian 12's Blender uses a name that its NumPy has dropped.
setattr(numpy, "bool", bool)

path, seconds, output = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
frame, subframe = divmod(float(seconds) * scene.render.fps, 1)
scene.frame_set(int(frame), subframe=subframe)
graph = bpy.context.evaluated_depsgraph_get()
with open(output, "w", encoding="utf-8") as obj:
    for shown in scene.objects:
        # Later versions add a hidden mesh, to draw bones with.
        if shown.type == "MESH" and shown.visible_get():
            for vertex in shown.evaluated_get(graph).data.vertices:
                x, y, z = shown.matrix_world @ vertex.co
                print("v", x, z, -y, file=obj)
    for armature in bpy.data.armatures:
        for bone in armature.bones:
            print("# bone", bone.name, file=obj)
    for shapes in bpy.data.shape_keys:
        for shape in shapes.key_blocks:
            print("# shape", shape.name, file=obj)
    for image in bpy.data.images:
        print("# image", *image.size, file=obj)
