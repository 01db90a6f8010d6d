test('plugin sources', bats, args: ['--tap', files('sources.bats')], depends: skinlab,
  suite: 'harness', kwargs: test_options)
