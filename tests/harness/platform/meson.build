foreach name : ['topology', 'system', 'limits']
  test('platform ' + name,
    executable('test_' + name, name + '.c', dependencies: [test_dep, platform_dep]),
    kwargs: test_options)
endforeach

foreach name : ['machine', 'scripts']
  test('platform ' + name, bats, args: ['--tap', files(name + '.bats')], depends: skinlab,
    kwargs: test_options)
endforeach
