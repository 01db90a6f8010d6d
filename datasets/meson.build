# The rig model, its animation and the reference: libc, and xxhash's header.
rig_dependencies = [errors_dep, libskinlab_dep.partial_dependency(includes: true)]
rig_dep = declare_dependency(
  link_with: static_library('rig',
    'animate/affine.c',
    'animate/animation.c',
    'animate/dual_quaternion.c',
    'animate/morphing.c',
    'animate/poses.c',
    'animate/reference.c',
    'arrange.c',
    'directions.c',
    'morph.c',
    'morph_table.c',
    'rig.c',
    'statistics.c',
    'weights.c',
    dependencies: rig_dependencies),
  dependencies: rig_dependencies,
)
subdir('generate')
if with_transformer or with_harness
  subdir('formats')
endif
if with_harness
  datasets_dependencies = [generate_dep, formats_dep]
  datasets_dep = declare_dependency(
    link_with: static_library('datasets',
      'clips/borrow.c', 'clips/conversion.c', 'clips/match.c', 'dataset.c', 'spec.c',
      dependencies: datasets_dependencies),
    dependencies: datasets_dependencies,
  )
endif
