model_sources += files(
  'glb_writer.c',
  'gltf_accessor.c',
  'gltf_file.c',
  'gltf_import.c',
  'gltf_mend.c',
  'gltf_mend_motion.c',
  'gltf_mend_skins.c',
  'gltf_primitive.c',
  'gltf_schema.c',
  'gltf_shim.cpp',
)
model_dependencies += dependency('tinygltf')
