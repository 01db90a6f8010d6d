run_shard = configuration_data()
run_shard.set_quoted('RUN_SHARD',
  import('fs').read('run-shard.sh').replace('\\', '\\\\').replace('\n', '\\n'))

survey_dependencies = [harness_base_dep, datasets_dep, results_dep, measure_dep, cc.find_library('csv')]
survey_dep = declare_dependency(
  link_with: static_library('survey',
    'hosts.c', 'kit.c', 'merge.c', 'process.c', 'dispatch.c', 'slurm.c', 'survey.c', 'teams.c',
    configure_file(output: 'run_shard.h', configuration: run_shard),
    dependencies: survey_dependencies),
  dependencies: survey_dependencies,
)
