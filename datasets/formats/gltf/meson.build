model_sources += files(
  'draco.cpp',
  'glb_writer.c',
  'gltf_accessor.c',
  'gltf_compression.c',
  'gltf_document.c',
  'gltf_file.c',
  'gltf_import.c',
  'gltf_mend.c',
  'gltf_mend_motion.c',
  'gltf_mend_skins.c',
  'gltf_morphs.c',
  'gltf_primitive.c',
)
model_dependencies += [dependency('draco'), cc.find_library('meshoptimizer')]
