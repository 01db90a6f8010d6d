model_sources += files(
  'rigid_parts.c',
  'scene.c',
  'scene_morphs.c',
  'scene_to_rig.c',
  'source_file.c',
)
