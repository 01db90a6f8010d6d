# skinlab carries the headers that a plugin's source includes.
plugin_headers = configuration_data()
foreach name : ['skinlab.h', 'skinlab_plugin.h']
  text = import('fs').read(meson.project_source_root() / 'kernels' / name)
  plugin_headers.set_quoted(name.underscorify().to_upper() + '_TEXT',
    text.replace('\\', '\\\\').replace('\n', '\\n'))
endforeach

plugin_dep = declare_dependency(
  link_with: static_library('plugin', 'compile.c', 'labels.c', 'notes.c', 'plugin.c', 'toolchains.c',
    configure_file(output: 'plugin_headers.h', configuration: plugin_headers),
    dependencies: support_dep),
)
