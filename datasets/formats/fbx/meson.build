model_sources += files(
  'fbx_curve.c',
  'fbx_curve_read.c',
  'fbx_import.c',
  'fbx_materials.c',
  'fbx_mesh.c',
  'fbx_motion.c',
  'fbx_nodes.c',
  'fbx_objects.c',
  'fbx_rotation.c',
  'fbx_shapes.c',
  'fbx_skin.c',
  'fbx_takes.c',
  'fbx_tangents.c',
  'fbx_track.c',
  'fbx_tree.c',
  'fbx_values.c',
)
model_dependencies += dependency('zlib')
