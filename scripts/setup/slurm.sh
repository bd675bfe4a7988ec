#!/usr/bin/env bash
# Makes sure of Slurm's programs. The test starts daemons of its own, and reads none of the system's settings.
source "$(dirname "$0")/../checkout.sh"

PATH=$PATH:/usr/sbin
if have sbatch && have slurmctld && have slurmd && have munged; then exit; fi
"$root/scripts/setup/system-package.sh" slurm-wlm "the test of examples/slurm needs Slurm and MUNGE" \
    "install Slurm's daemons and client, and MUNGE"
