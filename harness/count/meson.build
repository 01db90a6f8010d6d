count_dep = declare_dependency(
  link_with: static_library('count', 'callgrind.c', 'count.c', 'counted.c', dependencies: measure_dep),
  dependencies: measure_dep,
)
