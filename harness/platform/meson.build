platform_dependencies = [harness_base_dep, libskinlab_dep, dependency('hwloc', version: '>= 2.4')]

# The loops that measure the limits, by name: source and flags.
limit_loops = {'scalar': ['portable/scalar.c', ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']]}
if host_machine.cpu_family() == 'x86_64'
  evict_source = 'x86/evict.c'
  limit_loops += {
    'sse': ['x86/sse.c', []],
    'avx2': ['x86/avx2.c', ['-mavx2', '-mfma']],
    'avx512': ['x86/avx512.c', ['-mavx512f']],
  }
elif host_machine.cpu_family() == 'aarch64'
  evict_source = 'arm/evict.c'
  limit_loops += {'neon': ['arm/neon.c', []]}
else
  evict_source = 'portable/evict.c'
endif

# The machine's limit does not depend on the build type.
limit_libraries = []
foreach name, loop : limit_loops
  limit_libraries += static_library('loops_' + name, loop[0], c_args: [loop[1], '-fno-sanitize=all'],
    dependencies: rig_dep, implicit_include_directories: false, override_options: 'optimization=3')
endforeach

platform_dep = declare_dependency(
  link_with: static_library('platform',
    'counters.c', 'limits.c', 'machine.c', 'memory.c', 'noise.c', 'peaks.c', 'roofline.c',
    'system.c', 'topology.c', 'workers.c', evict_source,
    link_with: limit_libraries, dependencies: platform_dependencies,
    implicit_include_directories: false), # or limits.h would hide <limits.h>
  dependencies: platform_dependencies,
)
