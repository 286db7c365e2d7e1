#!/usr/bin/python3
"""Real run times of LAMMPS with a random, the block and mapopt's placement.

The nodes are network namespaces on one bridge, behind rate-limited links. All of that lives in
a private namespace, which ends with this script.
"""
import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import MAPOPT, MPI_ENVIRONMENT, print_table

NODES = ["n1", "n2", "n3", "n4"]
RANKS_PER_NODE = 4
BLOCK = [node for node in NODES for _ in range(RANKS_PER_NODE)]
SUBNET = "10.78.0"

# Lattice cells of four atoms along x, y and z. LAMMPS picks its own grid of ranks.
BOXES = {"bar": (16, 16, 32), "slab": (32, 32, 8), "cube": (20, 20, 20), "rod": (8, 8, 128)}

LENNARD_JONES_LIQUID = """\
units lj
lattice fcc 0.8442
region whole block 0 {} 0 {} 0 {}
create_box 1 whole
create_atoms 1 box
mass 1 1
velocity all create 1.5 1 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify every 20 delay 0 check no
fix motion all nve
run ${{steps}}
"""

# Stands in for ssh.
AGENT = """#!/bin/sh
node=$1
shift
exec ip netns exec "$node" unshare --uts sh -c "hostname $node; $*"
"""


def shell(script: str) -> None:
    subprocess.run(["sh", "-ec", script], check=True)


def build_network() -> None:
    Path("agent").write_text(AGENT)
    Path("hosts").write_text("127.0.0.1 localhost\n" + f"{SUBNET}.254 head\n" + "".join(
        f"{SUBNET}.{number} {node}\n" for number, node in enumerate(NODES, 1)))
    shell(f"""chmod +x agent; hostname head
              mount --bind hosts /etc/hosts; mount -t tmpfs none /run
              ip link set lo up; ip link add switch up type bridge
              ip address add {SUBNET}.254/24 dev switch""")
    for number, node in enumerate(NODES, 1):
        shell(f"""ip netns add {node}; ip link add {node} type veth peer name eth0 netns {node}
                  ip link set {node} master switch up
                  ip -n {node} address add {SUBNET}.{number}/24 dev eth0
                  ip -n {node} link set eth0 up; ip -n {node} link set lo up""")


def limit_links(rate: str) -> None:
    bucket = f"root tbf rate {rate} burst 64kb latency 200ms"
    for node in NODES:
        shell(f"tc qdisc replace dev {node} {bucket}; tc -n {node} qdisc replace dev eth0 {bucket}")


def launch(prefix: list[str], steps: int) -> str:
    environment = {
        **os.environ, **MPI_ENVIRONMENT, "OMP_NUM_THREADS": "1",
        "OMPI_MCA_plm": "rsh", "OMPI_MCA_plm_rsh_agent": str(Path("agent").resolve()),
        "OMPI_MCA_plm_rsh_no_tree_spawn": "1", "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader,tcp"}
    words = [*prefix, "lmp", "-in", "liquid", "-log", "none", "-var", "steps", str(steps)]
    return subprocess.run(words, env=environment, check=True, text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE).stdout


def placed(graph: str, hosts: list[str] | None) -> list[str]:
    """The start of a command that runs on `hosts`, or where mapopt chooses."""
    if hosts:
        Path("placement").write_text("\n".join(hosts))
    return [str(MAPOPT), "run", "--strict", "--quiet", "--graph", graph,
            "--nodes", ",".join(NODES), "--tasks-per-node", str(RANKS_PER_NODE),
            *(["--placement", "placement"] if hosts else []), "--", "mpirun"]


def find(pattern: str, output: str) -> str:
    found = re.search(pattern, output)
    if not found:
        sys.exit(f"LAMMPS did not print '{pattern}':\n{output}")
    return found[1]


def compare(box: str, steps: int, repeats: int) -> list[str]:
    Path("liquid").write_text(LENNARD_JONES_LIQUID.format(*BOXES[box]))
    recorded = launch([str(MAPOPT), "profile", "--quiet", "-o", "profile", "--",
                       *placed(f"stencil:{len(BLOCK)}", BLOCK)], 10)
    times: list[list[float]] = [[], [], []]
    for repeat in range(repeats):
        shuffled = random.Random(repeat).sample(BLOCK, len(BLOCK))
        for column, hosts in zip(times, [shuffled, BLOCK, None]):
            output = launch(placed("profile", hosts), steps)
            column.append(float(find(r"Loop time of (\S+)", output)))
    medians = [statistics.median(column) for column in times]
    return [f"{box}, {'×'.join(map(str, BOXES[box]))}",
            find(r"(\d+ by \d+ by \d+) MPI", recorded).replace(" by ", "×"),
            *(f"{median:.2f} ({min(column):.2f}–{max(column):.2f})"
              for median, column in zip(medians, times)),
            f"{medians[1] / medians[2]:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--box", choices=BOXES, action="append", help="default: all")
    parser.add_argument("--rate", default="100mbit", help="of each link, in tc's words")
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not (arguments.isolated and os.getpid() == 1):
        user = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", *user, "--net", "--uts", "--pid", "--fork", "--kill-child",
                              "--mount-proc", sys.executable, *sys.argv, "--isolated"])
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        build_network()
        limit_links(arguments.rate)
        print_table(f"LAMMPS over {arguments.rate} links: seconds, median (range)",
                    ["Box", "Ranks", "Random", "Block", "mapopt", "Speed-up"],
                    (compare(box, arguments.steps, arguments.repeats)
                     for box in arguments.box or BOXES))


if __name__ == "__main__":
    main()
