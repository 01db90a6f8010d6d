model_sources += files(
  'collada_archive.c',
  'collada_clips.c',
  'collada_curve.c',
  'collada_document.c',
  'collada_import.c',
  'collada_material.c',
  'collada_mesh.c',
  'collada_nodes.c',
  'collada_shown.c',
  'collada_skin.c',
  'collada_transform.c',
  'collada_values.c',
)
model_dependencies += [
  dependency('libxml-2.0', include_type: 'system'),
  dependency('minizip', include_type: 'system'),
]
