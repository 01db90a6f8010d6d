explain_dependencies = [measure_dep, count_dep]
explain_dep = declare_dependency(
  link_with: static_library('explain',
    'assembly.c', 'explain.c', 'formats.c', 'hot_loop.c', 'mca.c', 'profiler.c', 'reasons.c', 'sampler.c',
    dependencies: explain_dependencies),
  dependencies: explain_dependencies,
)
