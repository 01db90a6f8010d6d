# What CMake's find_package needs after `meson install`. Paths are relative, so a prefix can move.
include_folder = get_option('prefix') / get_option('includedir')
fs = import('fs')
if not (fs.is_absolute(get_option('libdir')) or fs.is_absolute(get_option('includedir')))
  include_folder = '${CMAKE_CURRENT_LIST_DIR}/../..'
  foreach folder : get_option('libdir').split('/')
    include_folder += '/..'
  endforeach
  include_folder += '/' + get_option('includedir')
endif
foreach name : ['skinlabConfig.cmake', 'skinlabConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'INCLUDE_FOLDER': include_folder,
      'LIBM': libm.found() ? 'm' : '',
    },
    install_dir: get_option('libdir') / 'cmake/skinlab')
endforeach
