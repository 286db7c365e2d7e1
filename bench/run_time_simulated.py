#!/usr/bin/python3
"""Simulated run times (SimGrid SMPI) with a random, the block and mapopt's placement.

Each pattern's graph is recorded from a real run under Open MPI.
"""
import argparse
import random
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import BUILD, MAPOPT, SOURCE, print_table, run_json

RANKS, RANKS_PER_NODE = 64, 4
NODES = RANKS // RANKS_PER_NODE
BYTES, STEPS = 256 * 1024, 5
RANDOM_PLACEMENTS = 3

# The name of each in traffic.c, and the width of its grid.
PATTERNS = {
    "halo 16×4": ("halo", 16),
    "halo 8×8": ("halo", 8),
    "unstructured mesh": ("mesh", 8),
    "FFT transposes 8×8": ("transpose", 8),
    "butterfly": ("butterfly", 8),
    "all-to-all": ("all-to-all", 8),
}

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-{last}" speed="1Gf" core="{cores}"
           bw="10Gbps" lat="1us" loopback_bw="100Gbps" loopback_lat="0"
           topology="{topology}" topo_parameters="{parameters}"/>
</platform>
"""


@dataclass
class Network:
    title: str
    topology: str
    parameters: str
    machine: str
    size: int

    def allocation(self) -> list[str]:
        return [f"node{i}" for i in sorted(random.Random(1).sample(range(self.size), NODES))]


NETWORKS = {
    "tree": Network("Fat tree, all 16 nodes", "FAT_TREE", "2;4,4;1,1;1,1", "tree:4x4x4", 16),
    "torus": Network("4×4 torus, all 16 nodes", "TORUS", "4,4", "torus:4x4", 16),
    "fragmented-tree": Network("Fat tree, 16 random nodes of 64", "FAT_TREE", "2;8,8;1,1;1,1",
                               "tree:8x8x4", 64),
    "fragmented-torus": Network("4×4×4 torus, 16 random nodes of 64", "TORUS", "4,4,4",
                                "torus:4x4x4", 64),
}


def record(folder: Path, pattern: tuple[str, int]) -> Path:
    profile = folder / f"{pattern[0]}-{pattern[1]}"
    if not (profile / "prof.0.prof").exists():
        run_json([MAPOPT, "profile", "--quiet", "-o", profile, "--", "mpirun", "-n", RANKS,
                  "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
                  "--mca", "oob_tcp_if_include", "lo", "--mca", "mpi_yield_when_idle", 1,
                  BUILD / "bin" / "traffic", *pattern, BYTES, STEPS])
    return profile


def place(network: Network, profile: Path, objective: str) -> list[str]:
    hosts: list[str] = run_json([
        MAPOPT, "map", "--json", "--graph", profile, "--machine", network.machine,
        "--node-names", f"node[0-{network.size - 1}]", "--nodes", ",".join(network.allocation()),
        "--tasks-per-node", RANKS_PER_NODE, "--objective", objective, "--cycles", 10,
        "--threads", 1])["hosts"]
    return hosts


def simulate(folder: Path, pattern: tuple[str, int], hosts: list[str]) -> float:
    """In milliseconds."""
    (folder / "hosts").write_text("".join(f"{host}\n" for host in hosts))
    return 1000 * float(run_json([
        "smpirun", "-np", RANKS, "-platform", folder / "platform.xml", "-hostfile",
        folder / "hosts", "--cfg=smpi/simulate-computation:no", "--log=root.thres:error",
        folder / "traffic", *pattern, BYTES, STEPS]))


def compare(folder: Path, network: Network, pattern: tuple[str, int], profile: Path) -> list[str]:
    block = [node for node in network.allocation() for _ in range(RANKS_PER_NODE)]
    shuffled = statistics.median(simulate(folder, pattern, random.Random(seed).sample(block, RANKS))
                                 for seed in range(RANDOM_PLACEMENTS))
    default = simulate(folder, pattern, block)
    cells = [f"{shuffled:.1f}", f"{default:.1f}"]
    for objective in ["cost", "uplink"] if network.topology == "FAT_TREE" else ["cost"]:
        mapped = simulate(folder, pattern, place(network, profile, objective))
        cells += [f"{mapped:.1f}", f"{default / mapped:.2f}"]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", choices=NETWORKS, action="append", help="default: all")
    parser.add_argument("--profiles", type=Path, help="keep the profiles here, and reuse them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run(["smpicc", "-O2", "-o", "traffic", SOURCE / "bench" / "traffic.c"],
                       cwd=folder, check=True)
        profiles = {title: record(arguments.profiles or folder, pattern)
                    for title, pattern in PATTERNS.items()}
        for network in (NETWORKS[name] for name in arguments.network or NETWORKS):
            (folder / "platform.xml").write_text(PLATFORM.format(
                last=network.size - 1, cores=RANKS_PER_NODE, topology=network.topology,
                parameters=network.parameters))
            uplink = ["`--objective uplink`", "Speed-up"] if network.topology == "FAT_TREE" else []
            print_table(f"{network.title} (simulated ms)",
                        ["Pattern", "Random", "Block", "mapopt", "Speed-up", *uplink],
                        ([title, *compare(folder, network, pattern, profiles[title])]
                         for title, pattern in PATTERNS.items()))


if __name__ == "__main__":
    main()
