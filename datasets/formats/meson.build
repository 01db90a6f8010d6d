# What transformer links, on any system.
portable_formats_dependencies = [rig_dep, portable_support_dep]
portable_formats_dep = declare_dependency(
  link_with: static_library('portable_formats',
    'json/joints_json.c',
    'json/morphs_json.c',
    'json/rig_json.c',
    'json/weights_json.c',
    'obj/obj.c',
    'obj/obj_mesh.c',
    'obj/obj_syntax.c',
    'obj/obj_template.c',
    'obj/obj_template_print.c',
    'skin_files.c',
    c_args: portable_args, dependencies: portable_formats_dependencies),
  dependencies: portable_formats_dependencies,
)
if not with_harness
  subdir_done()
endif

formats_dependencies = [portable_formats_dep, support_dep]
model_sources = files('no_importers.c')
model_dependencies = []
if get_option('importers')
  model_sources = files('model.c', 'model_glb.c', 'obj/obj_import.c', 'obj/obj_materials.c')
  subdir('scene')
  subdir('assimp')
  subdir('collada')
  subdir('fbx')
  subdir('glb')
  subdir('gltf')
endif
formats_dep = declare_dependency(
  link_with: static_library('formats', 'rig_folder.c', 'scene/material.c', 'scene/notes.c', model_sources,
    dependencies: [formats_dependencies, model_dependencies]),
  dependencies: formats_dependencies,
)
