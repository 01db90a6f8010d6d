foreach name : ['topology', 'system', 'limits']
  test('platform ' + name,
    executable('test_' + name, name + '.c', dependencies: [test_dep, platform_dep]),
    kwargs: test_options)
endforeach

test('platform machine', bats, args: ['--tap', files('machine.bats')], depends: skinlab,
  kwargs: test_options)
