if with_transformer
  subdir('cli/transformer')
endif
if not with_harness
  subdir_done()
endif

# Results record how they were built, but no path.
build_flags = ['-O' + get_option('optimization'), '-std=' + get_option('c_std'), '-ffp-contract=off', '-fno-math-errno']
if get_option('b_sanitize') != 'none'
  build_flags += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_lto')
  build_flags += '-flto'
endif
foreach flag : get_option('c_args')
  if not flag.contains('/')
    build_flags += flag
  endif
endforeach
build_facts = configure_file(output: 'build_facts.h', configuration: {
  'BUILD_VERSION': '"@0@"'.format(meson.project_version()),
  'BUILD_COMPILER': '"@0@ @1@"'.format(cc.get_id(), cc.version()),
  'BUILD_FLAGS': '"@0@"'.format(' '.join(build_flags).replace('\\', '\\\\').replace('"', '\\"')),
})
commit = vcs_tag(input: 'commit.h.in', output: 'commit.h', fallback: 'unknown',
  command: [find_program('git', 'false').full_path(), '--git-dir', meson.project_source_root() / '.git',
    '--work-tree', meson.project_source_root(), 'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'])

harness_base_dep = declare_dependency(dependencies: [rig_dep, support_dep])
subdir('platform')

results_dependencies = [datasets_dep, platform_dep]
results_dep = declare_dependency(
  link_with: static_library('results',
    'plan/axes.c',
    'results/case.c',
    'results/fields.c',
    'results/merge.c',
    'results/read.c',
    'results/results.c',
    'results/timing.c',
    'results/write.c',
    dependencies: results_dependencies),
  dependencies: results_dependencies,
)

subdir('plugin')
measure_dependencies = [libskinlab_dep, plugin_dep, datasets_dep, rigging_dep, results_dep, dependency('dl')]
measure_dep = declare_dependency(
  link_with: static_library('measure',
    'measure/batches.c',
    'measure/bind.c',
    'measure/case.c',
    'measure/check.c',
    'measure/frames.c',
    'measure/job_data.c',
    'measure/ledger.c',
    'measure/poses.c',
    'measure/samples.c',
    'plan/catalogue.c',
    'plan/group.c',
    'plan/paths.c',
    'plan/plan.c',
    'plan/presets.c',
    'plan/selection.c',
    'run/child.c',
    'run/context.c',
    'run/estimate.c',
    'run/rating.c',
    'run/result_file.c',
    'run/run.c',
    'run/single.c',
    'run/sweep.c',
    'verify/judge.c',
    'verify/outputs.c',
    'verify/pages.c',
    build_facts, commit,
    dependencies: measure_dependencies),
  dependencies: measure_dependencies,
)

subdir('count')
subdir('explain')
subdir('budget')
subdir('compare')
subdir('track')
subdir('report')
subdir('survey')
subdir('cli')
