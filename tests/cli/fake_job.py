"""A Slurm job's environment, with scripts standing in for Slurm's commands."""
import os

from driver import CommandTest

TOPOLOGY = """\
SwitchName=odd Level=0 LinkSpeed=1 Nodes=n[1,3,5]
SwitchName=even Level=0 LinkSpeed=1 Nodes=n[2,4,6]
SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-6] Switches=odd,even
"""


class FakeJobTest(CommandTest):
    """Four nodes of two tasks. In the graph "pairs", rank r talks to rank r + 4."""

    def setUp(self):
        super().setUp()
        (self.folder / "bin").mkdir()
        self.script("scontrol", f"echo >>asked; printf '{TOPOLOGY}'")
        self.script("srun", 'printf "%s\\n" "$@"')
        self.write("pairs", "from,to,bytes\n0,4,100\n1,5,100\n2,6,100\n3,7,100\n")
        self.job = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "TMPDIR": str(self.folder),
            "SLURM_JOB_NODELIST": "n[1-4]",
            "SLURM_JOB_NUM_NODES": "4",
            "SLURM_NTASKS": "8",
            "SLURM_TASKS_PER_NODE": "2(x4)",
            "SLURM_JOB_CPUS_PER_NODE": "4(x4)",
        }

    def script(self, name, body):
        self.write(f"bin/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)

    def start(self, words, env=None, **streams):
        return super().start(words, {**self.job, **(env or {})}, **streams)

    def assert_paired(self, hosts):
        self.assertEqual(hosts[:4], hosts[4:])
        self.assertEqual(sorted(hosts[:4]), ["n1", "n2", "n3", "n4"])
