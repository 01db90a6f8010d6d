test('track search',
  executable('test_search', 'search.c', dependencies: [test_dep, track_dep]), kwargs: test_options)

foreach name : ['range', 'jobs', 'outputs']
  test('track ' + name, bats, args: ['--tap', files(name + '.bats')], depends: skinlab,
    kwargs: test_options)
endforeach
test('track instructions', bats, args: ['--tap', files('instructions.bats')], depends: skinlab,
  suite: 'heavy', kwargs: test_options)
