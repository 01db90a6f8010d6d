model_sources += files(
  'draco.cpp',
  'gltf_accessor.c',
  'gltf_compression.c',
  'gltf_document.c',
  'gltf_file.c',
  'gltf_import.c',
  'gltf_morphs.c',
  'gltf_primitive.c',
  'gltf_skin.c',
)
model_dependencies += [dependency('draco'), cc.find_library('meshoptimizer')]
