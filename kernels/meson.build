# A game's debug build still has to skin in real time, and its -ffast-math would remove the checks
# for NaN.
kernel_level = get_option('optimization')
kernel_flags = []
if not is_main_project
  kernel_flags += ['-fno-fast-math', '-ffp-contract=off', '-fno-math-errno']
  if get_option('optimize') and kernel_level in ['0', 'g']
    kernel_level = '3'
  endif
endif

# Every function starts on a cache line, so that a change elsewhere cannot move a kernel's loops.
kernel_flags += cc.get_supported_arguments('-falign-functions=64')
on_windows = host_machine.system() == 'windows'
if on_windows
  # GCC does not align the stack for AVX there (its bug 54412).
  kernel_flags += cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move')
endif

# A static library for each part of sources.txt. A DLL needs objects of its own, which say what it
# exports.
kernel_objects = {'static': [], 'dll': []}
part_number = 0
foreach part : import('fs').read('sources.txt').split('\n[')
  part_number += 1
  lines = part.split('\n')
  heading = lines[0].split(']')
  if heading[0] not in ['any', host_machine.cpu_family()]
    continue
  endif
  flags = []
  foreach flag : heading[1].split()
    flags += flag == '-O2' and kernel_level != '3' ? [] : cc.get_supported_arguments(flag)
  endforeach
  sources = []
  foreach line : lines
    sources += line.strip().endswith('.c') and not line.startswith('#') ? [line.strip()] : []
  endforeach
  foreach kind, defines : on_windows ? {'static': [], 'dll': '-DSKINLAB_EXPORT'} : {'static': []}
    objects = static_library(f'kernels-@kind@-@part_number@', sources,
      c_args: [kernel_flags, flags, defines], override_options: 'optimization=' + kernel_level,
      gnu_symbol_visibility: 'hidden', pic: true,
    ).extract_all_objects(recursive: false)
    kernel_objects += {kind: kernel_objects[kind] + objects}
  endforeach
endforeach

libskinlab_static = static_library('skinlab', objects: kernel_objects['static'], install: true)
# -Bsymbolic-functions: two builds loaded side by side must each call their own code.
libskinlab_shared = shared_library('skinlab', objects: kernel_objects[on_windows ? 'dll' : 'static'],
  dependencies: libm, link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: '1.0.0', install: true,
)
install_headers('skinlab.h')
import('pkgconfig').generate(libskinlab_shared,
  name: 'skinlab', description: 'CPU mesh skinning kernels',
)
subdir('cmake')

libskinlab_dep = declare_dependency(
  link_with: libskinlab_static, include_directories: '.', dependencies: libm,
)
meson.override_dependency('skinlab', libskinlab_dep)
