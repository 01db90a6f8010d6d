test('support pool', executable('test_pool', 'pool.c', dependencies: [test_dep, support_dep]),
  kwargs: test_options)
test('support schedule', executable('test_schedule', 'schedule.c', dependencies: [test_dep, support_dep]),
  kwargs: test_options)
test('pool under ThreadSanitizer', bats, args: ['--tap', files('thread_sanitizer.bats')],
  suite: 'heavy', kwargs: test_options)
test('support outputs', bats, args: ['--tap', files('outputs.bats')], kwargs: test_options)
test('support columns', executable('test_columns', 'columns.c', dependencies: [test_dep, support_dep]),
  kwargs: test_options)
