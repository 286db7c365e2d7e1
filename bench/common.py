"""What the benchmark scripts share: running the command, and tables."""
import csv
import json
import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("MAPOPT_BUILD", SOURCE / "build"))
DATA = Path(os.environ.get("MAPOPT_DATA", SOURCE.parent / "shared"))
MAPOPT = BUILD / "bin" / "mapopt"

MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def run_json(words: Sequence[object]) -> Any:
    done = subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE,
                          stdin=subprocess.DEVNULL, env={**os.environ, **MPI_ENVIRONMENT})
    return json.loads(done.stdout)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the docs."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    if not rows:
        return
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
