#ifndef PAPIINSTR_CLI_SNAPSHOTS_H
#define PAPIINSTR_CLI_SNAPSHOTS_H

/* Lists what --from and --to can name. */
int command_snapshots(int argc, char **argv);

#endif
