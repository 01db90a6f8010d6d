budget_dep = declare_dependency(
  link_with: static_library('budget', 'budget.c', 'formats.c', 'search.c', 'traffic.c', 'trial.c',
    dependencies: measure_dep),
  dependencies: measure_dep,
)
