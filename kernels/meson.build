# One static library per instruction set, each with its own flags. All else is built for the
# architecture's baseline, and the choice is made at run time.
avx2_flags = ['-mavx2', '-mfma']
avx512_flags = avx2_flags + ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq']
kernel_sets = {
  'common': [[], files(
    'auto.c',
    'bound.c',
    'cpu.c',
    'interface.c',
    'ladder/records.c',
    'list.c',
    'passes.c',
    'prepare.c',
    'stepwise.c',
    'scalar/arrays.c',
    'validate.c',
  )],
  'scalar': [['-fno-tree-vectorize', '-fno-tree-slp-vectorize'], files(
    'scalar/aos.c',
    'scalar/dq.c',
    'scalar/matrix.c',
    'scalar/naive.c',
    'scalar/padded.c',
    'scalar/precomputed.c',
  )],
}
# Portable C, but built with the least of the instruction sets that use it, for its popcount.
block_planner = files(
  'blocks/bind.c',
  'blocks/pack.c',
  'blocks/runs.c',
  'blocks/sort.c',
  'blocks/survey.c',
  'blocks/twins.c',
)
# Most runs are a few blocks long, too short to repay what these passes, or -O3, set up for a loop.
block_flags = cc.get_supported_arguments('-fno-ivopts', '-fno-tree-scev-cprop')
if get_option('optimization') == '3'
  block_flags += '-O2'
endif
if host_machine.cpu_family() == 'x86_64'
  kernel_sets += {
    'sse': [[], files('x86/sse.c')],
    'avx2': [['-mavx2'], files('x86/avx2.c')],
    'fma': [avx2_flags, files('x86/fma.c') + block_planner],
    'avx512': [avx512_flags, files('x86/avx512.c')],
    'block-avx2': [avx2_flags + block_flags, files('x86/block_avx2.c')],
    'block-avx512': [avx512_flags + block_flags, files('x86/block_avx512.c')],
  }
elif host_machine.cpu_family() == 'aarch64'
  kernel_sets += {
    'neon': [[], files('arm/neon.c') + block_planner],
    'block-neon': [block_flags, files('arm/block_neon.c')],
  }
endif

# Every function starts on a cache line, so that a change elsewhere cannot move a kernel's loops.
kernel_flags = cc.get_supported_arguments('-falign-functions=64')
if host_machine.system() == 'windows'
  # GCC does not align the stack for AVX there (its bug 54412).
  kernel_flags += cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move')
endif
kernel_objects = []
foreach name, set : kernel_sets
  kernel_objects += static_library('kernels-' + name, set[1],
    c_args: kernel_flags + set[0], gnu_symbol_visibility: 'hidden', pic: true,
  ).extract_all_objects(recursive: false)
endforeach

libskinlab_static = static_library('skinlab', objects: kernel_objects, install: true)
# -Bsymbolic-functions: two builds loaded side by side must each call their own code.
libskinlab_shared = shared_library('skinlab', objects: kernel_objects,
  dependencies: libm, link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: '1.0.0', install: true,
)
install_headers('skinlab.h')
import('pkgconfig').generate(libskinlab_shared,
  name: 'skinlab', description: 'CPU mesh skinning kernels',
)

libskinlab_dep = declare_dependency(
  link_with: libskinlab_static, include_directories: '.', dependencies: libm,
)
meson.override_dependency('skinlab', libskinlab_dep)
