if not get_option('importers')
  subdir_done()
endif

dependencies = [test_dep, formats_dep, model_dependencies]
builder = static_library('builder', 'builder.c', dependencies: dependencies)
foreach name : ['animation', 'collada', 'glb_build', 'glb_mend', 'gltf_bad', 'gltf_compression', 'gltf_morphs', 'gltf_valid']
  test('formats/' + name,
    executable(name, name + '.c', link_with: builder, dependencies: dependencies),
    kwargs: test_options)
endforeach
test('formats/commands', bats, args: ['--tap', files('models.bats')], depends: [skinlab, transformer],
  kwargs: test_options)
test('formats/cases', bats, args: ['--tap', files('cases.bats')], depends: skinlab,
  kwargs: test_options)
test('formats/glb', bats, args: ['--tap', files('glb.bats')], depends: skinlab, kwargs: test_options)
test('formats/glb_readers', bats, args: ['--tap', files('glb_readers.bats')], depends: skinlab,
  suite: 'heavy', kwargs: test_options)

# fuzz.bats links it with Clang; compiling it here too keeps it in step with the reader.
static_library('fuzz_gltf', 'fuzz_gltf.c', dependencies: dependencies)
test('formats/fuzzing', bats, args: ['--tap', files('fuzz.bats')], depends: skinlab, suite: 'heavy',
  kwargs: test_options)
subdir('fbx')
