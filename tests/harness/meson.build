faulty_plugin = shared_module('faulty', 'faulty.c', 'faulty_plugin.c', name_prefix: '',
  c_args: '-D_GNU_SOURCE', include_directories: root_include, dependencies: [libm, dependency('libcjson')])

test('case', executable('test_case', 'measure/case.c', 'faulty.c', dependencies: [test_dep, measure_dep]),
  suite: 'harness', kwargs: test_options)
test('judge', executable('test_judge', 'verify/judge.c', dependencies: [test_dep, measure_dep]),
  suite: 'harness', kwargs: test_options)
test('timing', executable('test_timing', 'results/timing.c', dependencies: [test_dep, results_dep]),
  suite: 'harness', kwargs: test_options)
foreach name : ['run', 'plugins', 'plans', 'summary']
  test(name, bats, args: ['--tap', files(name + '.bats')], depends: [skinlab, faulty_plugin],
    suite: 'harness', kwargs: test_options)
endforeach
