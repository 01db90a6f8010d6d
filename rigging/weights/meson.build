if not get_option('solvers')
  binding_dep = declare_dependency(
    link_with: static_library('binding', 'no_solvers.c', dependencies: rig_dep),
  )
  subdir_done()
endif

# Embree and LAPACKE are only needed for their headers here: see libraries.h.
cc.has_header('lapacke.h', required: true)
if not cc.has_header('embree4/rtcore.h')
  cc.has_header('embree3/rtcore.h', required: true)
endif
binding_dependencies = [
  rig_dep, formats_dep, repair_dep,
  dependency('glib-2.0', include_type: 'system'),
  dependency('dl'),
  cc.find_library('ldl', has_headers: 'suitesparse/ldl.h'),
  cc.find_library('amd'),
]
binding_dep = declare_dependency(
  link_with: static_library('binding',
    'algebra/bounded.c',
    'algebra/dense.c',
    'algebra/simplex.c',
    'algebra/sparse.c',
    'binding.c',
    'examples.c',
    '../fit/extremities.c',
    '../fit/fit.c',
    '../fit/inside.c',
    '../fit/markers.c',
    '../fit/retarget.c',
    'libraries.c',
    'parallel.c',
    'shape/bones.c',
    'shape/figure.c',
    'shape/geodesics.c',
    'shape/scene.c',
    'shape/surface.c',
    'shape/voxels.c',
    'solver.c',
    'solvers/biharmonic.c',
    'solvers/dem_bones.c',
    'solvers/distance.c',
    'solvers/heat.c',
    'solvers/nearest.c',
    'solvers/template.c',
    'solvers/voxel.c',
    'templates/girth.c',
    'templates/match.c',
    'templates/match_roles.c',
    'templates/transfer.c',
    'templates/warp.c',
    'weight_table.c',
    dependencies: binding_dependencies,
  ),
  dependencies: binding_dependencies,
)
