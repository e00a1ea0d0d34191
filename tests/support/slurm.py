"""A real Slurm of two nodes on this machine, inside a network namespace that has only loopback.

Each node has a host name and a temporary folder of its own. No cgroup is made, so Slurm enforces no limit.
"""

import os
import re
import secrets
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
from nodes import kill_tree, wait_until
from paths import ROOT

NODES = {"one": "127.0.0.2", "two": "127.0.0.3"}
TMPDIR = "/mnt"
# The routes make each node reach the other from its own address, as separate machines do.
_NETWORK = """
ip link set lo up
ip address add {one}/32 dev lo
ip address add {two}/32 dev lo
ip route replace local {one} dev lo src {two} table local
ip route replace local {two} dev lo src {one} table local
echo ready
exec sleep infinity
"""
_CONFIG = """
ClusterName=test
SlurmctldHost=one({one})
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/spool-%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=one NodeAddr={one} Port=7001 CPUs=4 RealMemory=10000
NodeName=two NodeAddr={two} Port=7002 CPUs=4 RealMemory=10000
PartitionName=all Nodes=one,two Default=YES
"""


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir()
        (folder / "slurm.conf").write_text(_CONFIG.format(folder=folder, **NODES))
        (folder / "hosts").write_text(
            "".join(f"{ip} {name}\n" for name, ip in {"localhost": "127.0.0.1", **NODES}.items())
        )
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "SBATCH_"))},
            "SLURM_CONF": str(folder / "slurm.conf"),
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin",
            "HOME": str(self.home),
            "TMPDIR": TMPDIR,
        }
        self._daemons = {}

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in [*self.job_processes(), *self._daemons.values()]:
            kill_tree(process.pid)
        for daemon in self._daemons.values():
            daemon.communicate()

    def run(self, *command):
        """Run a command on the first node, in the home folder, and return its output."""
        enter = ["nsenter", f"--target={self._daemons['one'].pid}", "--net", "--uts", "--mount", f"--wd={self.home}"]
        return subprocess.check_output([*enter, *command], env=self._environment, text=True, timeout=60).strip()

    def submit(self, flags, *args):
        """Submit the shipped script with these flags to sbatch, and return the job's id."""
        return self.run("sbatch", "--parsable", *flags.split(), ROOT / "configs" / "slurm.sbatch", *map(str, args))

    def job(self, job_id):
        """Return Slurm's record of a job."""
        return dict(re.findall(r"(\w+)=(\S*)", self.run("scontrol", "show", "job", job_id)))

    def log(self, job_id):
        path = self.home / f"slurm-{job_id}.out"
        return path.read_text() if path.exists() else ""

    def wait_for(self, job_id, state, seconds=300):
        """Wait until a job is in this state, and return its record. Fail if it ends in another."""
        states = (state, "COMPLETED", "FAILED", "CANCELLED", "TIMEOUT")
        wait_until(lambda: self.job(job_id)["JobState"] in states, f"job {job_id} to be {state}", seconds)
        record = self.job(job_id)
        assert record["JobState"] == state, f"{record}\n{self.log(job_id)}"
        return record

    def job_processes(self):
        """Return the processes in the network namespace, except the daemons. Slurm detaches a job's from them."""
        network = os.readlink(f"/proc/{self._daemons['network'].pid}/ns/net")
        daemons = {daemon.pid for daemon in self._daemons.values()}
        found = []
        for process in psutil.process_iter():
            try:
                is_inside = os.readlink(f"/proc/{process.pid}/ns/net") == network
                if is_inside and process.pid not in daemons and process.name() != "slurmscriptd":
                    found.append(process)
            except (OSError, psutil.Error):
                continue
        return found

    def temporary_files(self):
        return [path for name in NODES for path in (self.folder / f"tmp-{name}").iterdir()]

    def _start(self):
        """Start each daemon in a session of its own, so that after Ctrl-C they are there to end their jobs."""
        script = ["unshare", "--net", "sh", "-ec", _NETWORK.format(**NODES)]
        network = subprocess.Popen(script, stdout=subprocess.PIPE, text=True, start_new_session=True)
        assert network.stdout.readline() == "ready\n"
        self._daemons["network"] = network

        key = self.folder / "munge.key"
        key.touch(mode=0o600)
        key.write_bytes(secrets.token_bytes(128))
        files = (f"--{name}={self.folder}/munge.{name}" for name in ("socket", "pid-file", "seed-file"))
        self._start_daemon("munge", "one", "munged", "--foreground", "--force", f"--key-file={key}", *files)
        wait_until((self.folder / "munge.socket").exists, "munge")
        self._start_daemon("controller", "one", "slurmctld", "-D")
        for name in NODES:
            self._start_daemon(name, name, "slurmd", "-D", "-N", name)
        wait_until(lambda: all((self.folder / f"{name}.pid").exists() for name in NODES), "the nodes")
        wait_until(lambda: self.run("sinfo", "--noheader", "--format=%D %T") == "2 idle", "the nodes to register")

    def _start_daemon(self, name, host, *command):
        temporary = self.folder / f"tmp-{host}"
        temporary.mkdir(exist_ok=True)
        steps = [
            ["hostname", host],
            ["mount", "--bind", str(temporary), TMPDIR],
            ["mount", "--bind", str(self.folder / "hosts"), "/etc/hosts"],
            ["exec", *command],
        ]
        enter = ["nsenter", f"--target={self._daemons['network'].pid}", "--net", "unshare", "--uts", "--mount"]
        with (self.folder / f"{name}.log").open("w") as log:
            self._daemons[name] = subprocess.Popen(
                [*enter, "sh", "-ec", "\n".join(map(shlex.join, steps))],
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
