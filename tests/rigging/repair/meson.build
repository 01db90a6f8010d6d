foreach name : ['head', 'roles', 'scale', 'seams', 'stress']
  test('repair ' + name,
    executable('test_' + name, name + '.c', 'rigs.c',
      dependencies: [test_dep, datasets_dep, repair_dep]),
    kwargs: test_options)
endforeach

test('repair commands', bats, args: ['--tap', files('commands.bats')], depends: skinlab,
  kwargs: test_options)
