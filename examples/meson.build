skin_example = executable('skin', 'skin.c', dependencies: libskinlab_dep)
executable('frame', 'frame.c', dependencies: libskinlab_dep)
if on_web
  subdir_done()
endif
example_plugin = shared_module('example', 'plugin.c',
  name_prefix: '', dependencies: libskinlab_dep.partial_dependency(includes: true),
)
shared_module('whole', 'whole_plugin.c',
  name_prefix: '', dependencies: libskinlab_dep.partial_dependency(includes: true),
)
