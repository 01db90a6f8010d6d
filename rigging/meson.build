rigging_sources = files(
  'bind_pose.c',
  'blend.c',
  'check/check.c',
  'check/differences.c',
  'check/gauge.c',
  'check/head_bleed.c',
  'check/moves.c',
  'check/picture.c',
  'check/scale.c',
  'check/seams.c',
  'check/stress.c',
  'near_pairs.c',
  'repair/head.c',
  'repair/remove_scale.c',
  'repair/weld.c',
  'roles.c',
  'touching.c',
  'twins.c',
)
rigging_dependencies = [formats_dep, dependency('cairo', include_type: 'system')]

solver_sources = files(
  'crew.c',
  'fit/extremities.c',
  'fit/fit.c',
  'fit/inside.c',
  'fit/limbs.c',
  'fit/markers.c',
  'fit/retarget.c',
  'libraries.c',
  'weights/algebra/bounded.c',
  'weights/algebra/dense.c',
  'weights/algebra/simplex.c',
  'weights/algebra/sparse.c',
  'weights/shape/bones.c',
  'weights/shape/figure.c',
  'weights/shape/geodesics.c',
  'weights/shape/rigid_parts.c',
  'weights/shape/scene.c',
  'weights/shape/surface.c',
  'weights/shape/voxels.c',
  'weights/solvers/biharmonic.c',
  'weights/solvers/dem_bones.c',
  'weights/solvers/distance.c',
  'weights/solvers/examples.c',
  'weights/solvers/heat.c',
  'weights/solvers/nearest.c',
  'weights/solvers/pieces.c',
  'weights/solvers/solver.c',
  'weights/solvers/template.c',
  'weights/solvers/transfer.c',
  'weights/solvers/voxel.c',
  'weights/solvers/weight_table.c',
  'weights/templates/girth.c',
  'weights/templates/match.c',
  'weights/templates/match_roles.c',
  'weights/templates/warp.c',
  'weights/fill.c',
  'weights/weights.c',
)
if get_option('solvers')
  # Embree and LAPACKE are only needed for their headers here: see libraries.h.
  cc.has_header('lapacke.h', required: true)
  if not cc.has_header('embree4/rtcore.h')
    cc.has_header('embree3/rtcore.h', required: true)
  endif
  rigging_sources += solver_sources
  rigging_dependencies += [
    dependency('dl'),
    dependency('openmp').partial_dependency(link_args: true),
    cc.find_library('ldl', has_headers: 'suitesparse/ldl.h'),
    cc.find_library('amd'),
  ]
endif

rigging_dep = declare_dependency(
  link_with: static_library('rigging', rigging_sources,
    c_args: get_option('solvers') ? ['-fopenmp', '-D_GNU_SOURCE'] : [],
    dependencies: rigging_dependencies),
  dependencies: rigging_dependencies,
)
