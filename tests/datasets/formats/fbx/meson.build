# Lists of keys leave out the slopes of those that have none.
fbx_options = {'c_args': '-Wno-missing-field-initializers', 'dependencies': [dependencies, rigging_dep]}
character = static_library('character', 'character.c', 'character_write.c', 'encoder.c',
  kwargs: fbx_options)
foreach name : ['bad_files', 'mending', 'reading']
  test('formats/fbx/' + name, executable(name, name + '.c', link_with: character, kwargs: fbx_options),
    kwargs: test_options)
endforeach

make_fbx = executable('make_fbx', 'make_fbx.c', link_with: character, kwargs: fbx_options)
