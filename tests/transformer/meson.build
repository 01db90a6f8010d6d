foreach name : ['interface', 'meshes']
  test('transformer ' + name, bats, args: ['--tap', files(name + '.bats')],
    depends: [skinlab, transformer], kwargs: test_options)
endforeach
