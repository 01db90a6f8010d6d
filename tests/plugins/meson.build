test('plugins', bats, args: ['--tap', files('plugins.bats')], kwargs: test_options)
foreach name : ['layouts', 'tutorial']
  test(name, bats, args: ['--tap', files(name + '.bats')], depends: skinlab, kwargs: test_options)
endforeach
