foreach name : ['commands', 'includes']
  test('scripts/' + name, bats, args: ['--tap', files(name + '.bats')], kwargs: test_options)
endforeach
