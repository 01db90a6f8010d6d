model_sources += files('assimp_import.c', 'assimp_process.c', 'collada.c')
model_dependencies += dependency('assimp')
