transformer_sources = files('main.c', 'options.c', 'skinning.c', 'stats.c')
transformer_dependencies = [
  portable_formats_dep, libskinlab_dep,
  # Loading the C++ library takes longer than skinning a small mesh, and only <charconv> is used.
  declare_dependency(
    compile_args: '-D_GNU_SOURCE',
    link_args: meson.get_compiler('cpp').get_supported_link_arguments(
      '-static-libstdc++', '-static-libgcc'),
  ),
]
