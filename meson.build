project('skinlab', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['buildtype=release', 'debug=true', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2'],
)

cc = meson.get_compiler('c')
root_include = include_directories('.')
libm = cc.find_library('m', required: false)

# No multiply-add is fused unless the source asks for it: generators must give the same bytes on
# every CPU, and the avx2 and fma kernels must stay two kernels.
add_project_arguments(
  '-ffp-contract=off', '-fno-math-errno',
  cc.get_supported_arguments(
    '-Wconversion', '-Wno-sign-conversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow',
    '-Wstrict-prototypes', '-Wundef', '-Wvla',
  ),
  # MinGW's isfinite warns of every double.
  host_machine.system() == 'windows' ? ['-Wno-float-conversion'] : [],
  language: 'c',
)

# libskinlab and its examples need libc only. Each program brings in more, and can be left out.
is_main_project = not meson.is_subproject()
with_transformer = get_option('transformer').disable_auto_if(not is_main_project).allowed()
with_harness = get_option('harness').disable_auto_if(not is_main_project).allowed()

subdir('kernels')
if not (is_main_project or with_transformer or with_harness)
  subdir_done()
endif

subdir('examples')
if not (with_transformer or with_harness or get_option('tests').allowed())
  subdir_done()
endif

subdir('support')
subdir('datasets')
if with_harness
  subdir('rigging')
endif
subdir('harness')

if with_harness
  skinlab = executable('skinlab', skinlab_sources, dependencies: skinlab_dependencies, install: true)
  subdir('plugins')
  subdir('scripts')
endif
if with_transformer
  transformer = executable('transformer', transformer_sources,
    dependencies: transformer_dependencies, install: true)
  run_target('stress', command: [files('scripts/stress'), meson.project_build_root()],
    depends: with_harness ? [transformer, skinlab] : [transformer])
endif

subdir('tests')
