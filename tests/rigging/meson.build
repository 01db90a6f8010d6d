rigging_programs = ['roles', 'check/stress', 'repair/head', 'repair/scale', 'repair/seams']
rigging_scripts = ['check/commands', 'repair/commands']
rigging_helper_sources = files('rigs.c')
if get_option('solvers')
  rigging_programs += ['fit/fit', 'weights/awkward', 'weights/geometric', 'weights/learnt',
    'weights/rigid_parts']
  rigging_scripts += ['crew', 'weights/commands']
  rigging_helper_sources += files('weights/shapes.c')
  foreach name : ['bare_mesh', 'weights/real_rigs']
    test('rigging ' + name, bats, args: ['--tap', files(name + '.bats')],
      depends: skinlab, suite: 'heavy', kwargs: test_options)
  endforeach
else
  rigging_scripts += 'weights/absent'
endif

rigging_test_dependencies = [test_dep, datasets_dep, rigging_dep]
rigging_helpers = static_library('rigging_helpers', rigging_helper_sources, dependencies: rigging_test_dependencies)
foreach name : rigging_programs
  test('rigging ' + name,
    executable('test_' + name.underscorify(), name + '.c', link_with: rigging_helpers,
      dependencies: rigging_test_dependencies),
    kwargs: test_options)
endforeach
foreach name : rigging_scripts
  test('rigging ' + name, bats, args: ['--tap', files(name + '.bats')], depends: skinlab,
    kwargs: test_options)
endforeach
