repair_dependencies = [
  formats_dep,
  dependency('cairo', include_type: 'system'),
]
repair_dep = declare_dependency(
  link_with: static_library('repair',
    'bind_pose.c',
    'blend.c',
    '../check/check.c',
    'gauge.c',
    'head.c',
    'moves.c',
    'near_pairs.c',
    'picture.c',
    'remove_scale.c',
    'roles.c',
    'scale.c',
    'seams.c',
    'stress.c',
    'twins.c',
    dependencies: repair_dependencies,
  ),
  dependencies: repair_dependencies,
)
