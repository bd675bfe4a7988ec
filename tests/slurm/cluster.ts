// A real Slurm of one node, on loopback, run by the current user from a scratch folder.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

import { output, run, systemPath } from '../install/command.ts';
import { freePort } from '../js/servers/daemon.ts';

export interface Cluster {
  /** Leads Slurm's commands to this cluster and no other. */
  env: Record<string, string>;
  /** Of a job, or of an array's task as `ID_INDEX`: `RUNNING`, `COMPLETED`, `FAILED`… */
  stateOf: (job: string) => Promise<string>;
  /** Waits for the job to end, and gives its state. */
  endOf: (job: string) => Promise<string>;
  stop: () => Promise<void>;
}

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 300_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await setTimeout(50);
  }
}

async function settings(folder: string): Promise<string> {
  const host = hostname().split('.')[0];
  // The daemons listen at whichever address the host's name has.
  const { address } = await lookup(hostname(), 4);
  assert.match(address, /^127\./, `${hostname()} must be a loopback address in /etc/hosts`);
  const user = userInfo().username;
  return `ClusterName=test
SlurmctldHost=${host}(${address})
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${user}
SlurmdUser=${user}
AuthType=auth/munge
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
# The node claims room for three tasks of job.sh, whatever this machine has.
SlurmdParameters=config_overrides
NodeName=${host} NodeAddr=${address} CPUs=12 RealMemory=24576 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES State=UP
`;
}

export async function startCluster(): Promise<Cluster> {
  // A socket's path must be short, and Slurm's settings take no spaces.
  const folder = mkdtempSync(join(tmpdir(), 'slurm-'));
  for (const name of ['state', 'spool']) mkdirSync(join(folder, name));
  const env = { PATH: `${systemPath}:/usr/sbin`, SLURM_CONF: join(folder, 'slurm.conf') };
  writeFileSync(env.SLURM_CONF, await settings(folder));

  const daemons: ChildProcess[] = [];
  let log = '';
  const isAlive = (daemon: ChildProcess) => daemon.exitCode === null && daemon.signalCode === null;
  process.once('exit', () => daemons.forEach((daemon) => daemon.kill('SIGKILL')));
  function start(program: string, ...args: string[]): void {
    const daemon = spawn(program, args, { env, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
    daemon.stderr.on('data', (chunk) => (log += String(chunk)));
    daemons.push(daemon);
  }
  const untilReady = (what: string, holds: () => boolean | Promise<boolean>) =>
    until(what, () => {
      assert.ok(daemons.every(isAlive), log);
      return holds();
    });
  async function stopDaemons(): Promise<void> {
    for (const daemon of daemons.toReversed()) if (isAlive(daemon) && daemon.kill()) await once(daemon, 'exit');
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    await output(['mungekey', '--create', `--keyfile=${folder}/munge.key`], { env });
    const files = { 'key-file': 'key', socket: 'socket', 'pid-file': 'pid', 'seed-file': 'seed' };
    const flags = Object.entries(files).map(([flag, ending]) => `--${flag}=${folder}/munge.${ending}`);
    // MUNGE wants every user to reach its socket, and only this one needs to.
    start('munged', '--foreground', '--force', ...flags);
    await untilReady('MUNGE listens', () => existsSync(join(folder, 'munge.socket')));
    start('slurmctld', '-D');
    start('slurmd', '-D');
    await untilReady('the node is idle', async () => (await run(['sinfo', '-ho%T'], { env })).stdout === 'idle\n');
  } catch (error) {
    await stopDaemons();
    throw error;
  }

  const queue = async (...flags: string[]) => (await output(['squeue', '--noheader', ...flags], { env })).trim();
  const stateOf = (job: string) => queue('--states=all', '--format=%T', `--jobs=${job}`);
  async function endOf(job: string): Promise<string> {
    await until(`job ${job} ends`, async () => !/PENDING|CONFIGURING|RUNNING|COMPLETING/.test(await stateOf(job)));
    return stateOf(job);
  }
  async function stop(): Promise<void> {
    try {
      const jobs = await queue('--format=%A');
      if (jobs) await run(['scancel', ...jobs.split('\n')], { env });
      await until('no job is left', async () => !(await queue()));
    } finally {
      await stopDaemons();
    }
  }
  return { env, stateOf, endOf, stop };
}
