/* The commands of `skinlab`, a file each. They return an exit_code. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H

int command_kernels(int argc, char **argv);
int command_machine(int argc, char **argv);
int command_verify(int argc, char **argv);
int command_run(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_budget(int argc, char **argv);
int command_report(int argc, char **argv);
int command_export(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_track(int argc, char **argv);
int command_build(int argc, char **argv);
int command_survey(int argc, char **argv);
int command_generate(int argc, char **argv);
int command_info(int argc, char **argv);
int command_convert(int argc, char **argv);
int command_pose(int argc, char **argv);

int command_rig_check(int argc, char **argv);
int command_rig_stress(int argc, char **argv);
int command_rig_weld(int argc, char **argv);
int command_rig_fill(int argc, char **argv);
int command_rig_fix_head(int argc, char **argv);
int command_rig_fix_scale(int argc, char **argv);
int command_rig_fit(int argc, char **argv);
int command_rig_bind(int argc, char **argv);
int command_rig_bakeoff(int argc, char **argv);

#endif
