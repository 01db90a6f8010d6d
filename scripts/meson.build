subdir('plots')

# For scripts/benchmarks/kernels. meshoptimizer is there wherever model files can be read.
meshoptimizer = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: false)
if meshoptimizer.found()
  executable('vertex-fetch', 'benchmarks/vertex_fetch.c',
    dependencies: [datasets_dep, libskinlab_dep, meshoptimizer])
  executable('add-face', 'benchmarks/add_face.c', dependencies: datasets_dep)
endif
