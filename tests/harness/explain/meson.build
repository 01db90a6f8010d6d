test('explain', bats, args: ['--tap', files('explain.bats')], depends: skinlab,
  suite: 'harness', kwargs: test_options)
test('explain with tools', bats, args: ['--tap', files('tools.bats')], depends: skinlab,
  suite: 'heavy', kwargs: test_options)
test('explain reasons', executable('test_reasons', 'reasons.c', dependencies: [test_dep, explain_dep]),
  suite: 'harness', kwargs: test_options)
