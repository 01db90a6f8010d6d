# A game's debug build still has to skin in real time, and its -ffast-math would remove the checks
# for NaN. Its choice of warnings, with -Werror, must not stop the build: Clang even warns of
# overriding -ffast-math.
kernel_level = get_option('optimization')
kernel_flags = []
if not is_main_project
  kernel_flags += ['-fno-fast-math', '-ffp-contract=off', '-fno-math-errno', '-w']
  if get_option('optimize') and kernel_level in ['0', 'g']
    kernel_level = '3'
  endif
endif

# Every function starts on a cache line, so that a change elsewhere cannot move a kernel's loops.
kernel_flags += cc.get_supported_arguments('-falign-functions=64')
on_windows = host_machine.system() == 'windows'
on_web = host_machine.cpu_family() == 'wasm32'
if on_windows
  # GCC does not align the stack for AVX there (its bug 54412).
  kernel_flags += cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move')
endif

# A static library for each part of sources.txt.
kernel_objects = []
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
  kernel_objects += static_library(f'kernels-@part_number@', sources,
    c_args: [kernel_flags, flags], override_options: 'optimization=' + kernel_level,
    gnu_symbol_visibility: 'hidden', pic: not on_web,
  ).extract_all_objects(recursive: false)
endforeach

# A list of the DLL's exports lets it share its objects with the static library.
exports = {}
if on_windows
  names = []
  foreach line : import('fs').read('skinlab.h').split('\n')
    names += line.startswith('SKINLAB_API') ? [line.split('(')[0].split()[-1].strip('*')] : []
  endforeach
  exports = {'vs_module_defs': configure_file(input: 'exports.def.in', output: 'exports.def',
    configuration: {'NAMES': '\n'.join(names)})}
endif

libskinlab_static = static_library('skinlab', objects: kernel_objects, install: true)
if not on_web
  # -Bsymbolic-functions: two builds loaded side by side must each call their own code.
  libskinlab_shared = shared_library('skinlab', objects: kernel_objects, kwargs: exports,
    dependencies: libm, link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
    version: '1.0.0', install: true,
  )
endif
install_headers('skinlab.h', 'skinlab_plugin.h')
import('pkgconfig').generate(on_web ? libskinlab_static : libskinlab_shared,
  name: 'skinlab', description: 'CPU mesh skinning kernels',
)
subdir('cmake')

libskinlab_dep = declare_dependency(
  link_with: libskinlab_static, include_directories: '.', dependencies: libm,
)
meson.override_dependency('skinlab', libskinlab_dep)
