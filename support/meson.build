# libc only, like the generators that use it.
errors_dep = declare_dependency(
  link_with: static_library('errors', 'array.c', 'error.c', include_directories: root_include),
  include_directories: root_include,
  dependencies: libm,
)
if not (with_transformer or with_harness)
  subdir_done()
endif

add_languages('cpp', native: false)

# What transformer links, on any system: cJSON, yajl, threads, and C++'s <charconv> for numbers.
portable_args = ['-D_POSIX_C_SOURCE=200809L', '-D_FILE_OFFSET_BITS=64']
portable_support_dependencies = [
  errors_dep, dependency('libcjson'), dependency('threads'),
  dependency('yajl'),
]
portable_support_dep = declare_dependency(
  link_with: static_library('portable_support',
    'clock.c',
    'guard.c',
    'json_file.c',
    'json_stream.c',
    'json_values.c',
    'number.cpp',
    'output_file.c',
    'path.c',
    'pool.c',
    'quantile.c',
    'temporary.c',
    'schedule.c',
    'text_file.c',
    c_args: portable_args, dependencies: portable_support_dependencies),
  dependencies: portable_support_dependencies,
)
if not with_harness
  subdir_done()
endif

support_dependencies = [
  portable_support_dep,
  declare_dependency(compile_args: '-D_GNU_SOURCE'),
  dependency('glib-2.0', include_type: 'system'),
]
support_dep = declare_dependency(
  link_with: static_library('support',
    'columns.c',
    'flag.c',
    'output_folder.c',
    'scratch.c',
    'text.c',
    'tool.c',
    'watchdog.c',
    dependencies: [support_dependencies, dependency('smartcols', include_type: 'system')]),
  dependencies: support_dependencies,
)
