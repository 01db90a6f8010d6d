skinlab_sources = files(
  'budget.c',
  'build.c',
  'cli.c',
  'clip_flags.c',
  'compare.c',
  'convert.c',
  'explain.c',
  'export.c',
  'gate.c',
  'generate.c',
  'info.c',
  'kernels.c',
  'machine.c',
  'main.c',
  'pose.c',
  'report.c',
  'rig/check.c',
  'rig/findings.c',
  'rig/fix_head.c',
  'rig/fix_scale.c',
  'rig/rig_command.c',
  'rig/stress.c',
  'rig/weld.c',
  'run.c',
  'survey.c',
  'sweep/exit_code.c',
  'sweep/progress.c',
  'sweep/summary.c',
  'sweep/table.c',
  'track.c',
  'verify.c',
)
if get_option('solvers')
  skinlab_sources += files(
    'rig/bakeoff.c',
    'rig/bind.c',
    'rig/fill.c',
    'rig/fit.c',
    'rig/solver_flags.c',
  )
else
  skinlab_sources += files('rig/no_solvers.c')
endif
skinlab_dependencies = [
  harness_base_dep, libskinlab_dep, datasets_dep, rigging_dep, platform_dep,
  results_dep, measure_dep, report_dep, compare_dep, track_dep, survey_dep,
  count_dep, explain_dep, budget_dep,
  declare_dependency(compile_args: '-DSKINLAB_VERSION="@0@"'.format(meson.project_version())),
]
