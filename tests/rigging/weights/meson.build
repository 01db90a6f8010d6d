if not get_option('solvers')
  test('binding absent', bats, args: ['--tap', files('absent.bats')], depends: skinlab,
    kwargs: test_options)
  subdir_done()
endif

binding_test_dependencies = [test_dep, datasets_dep, binding_dep]
shapes = static_library('shapes', 'shapes.c', dependencies: binding_test_dependencies)
foreach name : ['awkward', 'fitting', 'geometric', 'learnt']
  test('binding ' + name,
    executable('test_' + name, name + '.c', link_with: shapes,
      dependencies: binding_test_dependencies),
    kwargs: test_options)
endforeach

test('binding commands', bats, args: ['--tap', files('commands.bats')], depends: skinlab,
  kwargs: test_options)
test('binding real rigs', bats, args: ['--tap', files('real_rigs.bats')], depends: skinlab,
  suite: 'heavy', kwargs: test_options)
