model_sources += files(
  'glb_clips.c',
  'glb_export.c',
  'glb_images.c',
  'glb_keys.c',
  'glb_looks.c',
  'glb_mend_nodes.c',
  'glb_mend_skins.c',
  'glb_meshes.c',
  'glb_skeleton.c',
  'glb_steps.c',
  'glb_writer.c',
)
model_dependencies += dependency('stb', include_type: 'system')
