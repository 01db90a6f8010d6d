simulate = executable('simulate', 'simulate.c', dependencies: report_dep)

foreach name, suite : {'report': [], 'machines': [], 'export': [], 'browser': 'heavy'}
  test('report ' + name, bats, args: ['--tap', files(name + '.bats')], suite: suite,
    depends: [skinlab, simulate], kwargs: test_options)
endforeach
