foreach name : ['formats', 'real_rigs', 'reference', 'rig', 'spec']
  test('datasets ' + name,
    executable('test_' + name, name + '.c', dependencies: [test_dep, datasets_dep, libskinlab_dep]),
    kwargs: test_options)
endforeach

test('datasets commands', bats, args: ['--tap', files('commands.bats')], depends: skinlab,
  kwargs: test_options)
test('datasets clips', bats, args: ['--tap', files('clips/clips.bats')], depends: skinlab,
  kwargs: test_options)

# fuzz.bats links it with Clang; compiling it here too keeps it in step with the readers.
static_library('fuzz_readers', 'fuzz_readers.c', dependencies: [test_dep, datasets_dep])
test('datasets fuzzing', bats, args: ['--tap', files('fuzz.bats')], depends: skinlab,
  suite: 'heavy', kwargs: test_options)
