tests = get_option('tests').disable_auto_if(not is_main_project)
cmocka = dependency('cmocka', required: tests)
if not cmocka.found()
  subdir_done()
endif

# Every test speaks TAP. The suite `heavy` needs large tools, and runs with `scripts/test --all`.
test_dep = declare_dependency(compile_args: '-D_GNU_SOURCE',
  include_directories: ['helpers'] + (on_windows ? ['helpers/windows'] : []),
  dependencies: [cmocka, rig_dep])
test_env = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'BUILD_DIR': meson.project_build_root(),
  'SOURCE_DIR': meson.project_source_root(),
}
test_options = {'protocol': 'tap', 'env': test_env, 'timeout': 300}
add_test_setup('tap', exe_wrapper: find_program('wrapper'), is_default: is_main_project)

if on_windows
  # Through the DLL, so that the same tests can judge one that another compiler built.
  libskinlab_dep = declare_dependency(link_with: libskinlab_shared,
    dependencies: libskinlab_dep.partial_dependency(includes: true))
endif
subdir('kernels')
subdir('datasets/generate')

bats = find_program('bats', required: tests)
if not (with_harness and with_transformer and bats.found())
  subdir_done()
endif
test('helpers', bats, args: ['--tap', files('helpers.bats')], kwargs: test_options)
subdir('support')
subdir('datasets')
subdir('datasets/formats')
subdir('rigging')
subdir('harness')
subdir('harness/platform')
subdir('harness/report')
subdir('harness/compare')
subdir('harness/track')
subdir('harness/plugin')
subdir('harness/explain')
subdir('harness/budget')
subdir('harness/survey')
subdir('plugins')
subdir('transformer')
subdir('scripts')
subdir('packaging')
