model_sources += files('assimp_import.c', 'assimp_process.c')
model_dependencies += dependency('assimp')
