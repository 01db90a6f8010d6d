test('budget search', executable('test_search', 'search.c', dependencies: [test_dep, budget_dep]),
  suite: 'harness', kwargs: test_options)
test('budget', bats, args: ['--tap', files('budget.bats')], depends: skinlab,
  suite: 'harness', kwargs: test_options)
