/* What the `skinlab rig` commands share: their flags, reading the rig, and writing the result. */
#ifndef HARNESS_CLI_RIG_RIG_COMMAND_H
#define HARNESS_CLI_RIG_RIG_COMMAND_H

#include "harness/cli/cli.h"
#include "rigging/check/stress.h"

/* Flags besides --json. */
enum {
    TAKES_OUTPUT = 1 << 0,     /* -o DIR or FILE.glb, which is then required */
    TAKES_TOUCH_RULE = 1 << 1, /* --keep-apart and --all-twins */
    TAKES_NO_WEIGHTS = 1 << 2, /* no flag: a folder may lack weights.json */
    TAKES_MANY = 1 << 3        /* no flag: several rigs, in `inputs` */
};

struct rig_command {
    gboolean json;
    enum touch_rule touch;
    char *output;
    char **inputs; /* all operands */
    size_t input_count;
    const char *input;
    struct rig rig;        /* as the source has it */
    size_t rigid_vertices; /* the last ones: a model's props, unless it has no skin at all */
};

/* Parses a command line whose one operand is a rig; sets usage.shared_flags and the operand counts
 * itself. Exits on bad usage, and where -o cannot be written. */
void rig_command_parse(struct rig_command *command, struct usage usage, unsigned takes, int argc,
                       char **argv);

/* Reads `input` in place of the rig that the command had. */
bool rig_command_read(struct rig_command *command, unsigned takes, struct error *error);

/* Parses and reads. Exits if that fails. */
void rig_command_start(struct rig_command *command, struct usage usage, unsigned takes, int argc,
                       char **argv);

/* Writes to -o: a rig folder, a .glb with the input's materials, or the input's FBX, edited. */
bool rig_command_write(const struct rig_command *command, const struct rig *result,
                       struct error *error);

/* Frees, prints `error` unless `ok`, and returns the exit code. */
int rig_command_end(struct rig_command *command, bool ok, const struct error *error);

/* Adds stretch_max, stretch_p99 and seam_gap. */
void add_strain_json(cJSON *object, struct strain strain);

/* The joint's label, as a string. */
cJSON *joint_json(const struct rig *rig, size_t joint);

#endif
