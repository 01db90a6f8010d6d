# libc, and cglm's headers.
generate_dep = declare_dependency(
  link_with: static_library('generate',
    'emit.c',
    'generate.c',
    'humanoid/face.c',
    'humanoid/humanoid.c',
    'humanoid/joints.c',
    'humanoid/model.c',
    'humanoid/paint.c',
    'humanoid/surface.c',
    'random.c',
    'skeleton.c',
    'tube.c',
    dependencies: rig_dep,
  ),
  dependencies: rig_dep,
)
