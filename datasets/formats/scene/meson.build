model_sources += files(
  'bake.c',
  'factors.c',
  'polygon.c',
  'rigid_parts.c',
  'scene.c',
  'scene_morphs.c',
  'scene_to_rig.c',
  'source_file.c',
)
