# What `skinlab compare --calibrate` compares. calibrate.c lists the same percentages.
calibration_dir = get_option('libdir') / 'skinlab'
extra_work_source = files('calibration/extra_work.c')
foreach percent : ['0', '1', '2', '5']
  shared_module('extra-work-' + percent, 'calibration/plugin.c', extra_work_source,
    name_prefix: '', c_args: kernel_flags + ['-DEXTRA_PERCENT=' + percent],
    include_directories: root_include, dependencies: libskinlab_dep,
    gnu_symbol_visibility: 'hidden', link_args: '-Wl,--exclude-libs,ALL',
    install: true, install_dir: calibration_dir,
  )
endforeach

compare_dependencies = [
  harness_base_dep, count_dep, measure_dep, platform_dep, results_dep, dependency('dl'),
]
compare_dep = declare_dependency(
  link_with: static_library('compare',
    'arena.c',
    'calibrate.c',
    'comparison.c',
    'comparison_json.c',
    'decide.c',
    'files.c',
    'formats.c',
    'live.c',
    'pairing.c',
    'placement.c',
    'round.c',
    'sampling.c',
    'statistics.c',
    c_args: '-DCALIBRATION_DIR="@0@"'.format(calibration_dir),
    dependencies: compare_dependencies,
  ),
  dependencies: compare_dependencies,
)
