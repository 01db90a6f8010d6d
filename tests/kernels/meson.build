kernel_trials = static_library('kernel-trials', 'meshes.c', 'trial.c', dependencies: test_dep)
foreach name : ['accuracy', 'interface', 'jobs']
  test('kernels/' + name,
    executable(name, name + '.c', link_with: kernel_trials, dependencies: [test_dep, libskinlab_dep]),
    kwargs: test_options,
  )
endforeach
