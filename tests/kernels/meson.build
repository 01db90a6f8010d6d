kernel_trials = static_library('kernel-trials', 'meshes.c', 'trial.c', dependencies: test_dep)
foreach name : ['accuracy', 'interface', 'jobs', 'prepare']
  test('kernels/' + name,
    executable(name, name + '.c', link_with: kernel_trials, dependencies: [test_dep, libskinlab_dep]),
    kwargs: test_options,
  )
endforeach

# The AVX-512 kernels once more, in portable C, so that they are run on CPUs without it too. These
# objects take the place of the library's own. Optimising them would take minutes.
if (host_machine.cpu_family() == 'x86_64' and not meson.is_cross_build()
    and cc.has_header('simde/x86/avx512.h', required: tests))
  emulated_avx512 = static_library('emulated-avx512',
    'emulated/cpu.c', '../../kernels/x86/avx512.c', '../../kernels/x86/block_avx512.c',
    include_directories: [include_directories('emulated', is_system: true), root_include],
    dependencies: libskinlab_dep.partial_dependency(includes: true),
    c_args: '-Wno-psabi', override_options: ['optimization=0', 'b_sanitize=none'],
  )
  foreach name : ['accuracy', 'jobs']
    test('kernels/' + name + '-avx512',
      executable(name + '-avx512', name + '.c', link_whole: emulated_avx512,
        link_with: kernel_trials, dependencies: [test_dep, libskinlab_dep]),
      kwargs: test_options,
    )
  endforeach
endif
