# First in line, being the longest.
foreach name : ['windows', 'wasm', 'other_cpus', 'library', 'packaging']
  test(name, bats, args: ['--tap', files(name + '.bats')], suite: 'heavy', priority: 1,
    kwargs: test_options + {'timeout': 900})
endforeach
