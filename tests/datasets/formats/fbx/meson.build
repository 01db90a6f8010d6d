# Lists of keys leave out the slopes of those that have none.
fbx_options = {'c_args': '-Wno-missing-field-initializers', 'dependencies': [dependencies, rigging_dep]}
character = static_library('character', 'character.c', 'character_write.c', 'encoder.c',
  kwargs: fbx_options)
foreach name : ['bad_files', 'mending', 'reading']
  test('formats/fbx/' + name, executable(name, name + '.c', link_with: character, kwargs: fbx_options),
    kwargs: test_options)
endforeach

make_fbx = executable('make_fbx', 'make_fbx.c', link_with: character, kwargs: fbx_options)
test('formats/fbx/commands', bats, args: ['--tap', files('commands.bats')],
  depends: [skinlab, make_fbx], kwargs: test_options)

# fuzz.bats links it with Clang; compiling it here too keeps it in step with the reader.
static_library('fuzz_fbx', 'fuzz_fbx.c', kwargs: fbx_options)
test('formats/fbx/fuzzing', bats, args: ['--tap', files('fuzz.bats')], depends: [skinlab, make_fbx],
  suite: 'heavy', kwargs: test_options)
test('formats/fbx/blender', bats, args: ['--tap', files('blender.bats')],
  depends: [skinlab, make_fbx], suite: 'heavy', kwargs: test_options)
