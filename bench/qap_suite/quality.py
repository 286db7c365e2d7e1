"""Default settings against the published costs."""
from collections.abc import Iterator
from statistics import mean

from common import SOURCE, print_table, write_csv
from qap_suite.runs import Run, Settings, find_instances, solve

# Name, files, time limits, and whether a run may end at the published cost.
CASES: list[tuple[str, list[str], list[float], bool]] = [
    ("tai27e01-10", ["taie/tai27e0?", "taie/tai27e10"], [0.05], True),
    ("tai45e01-10", ["taie/tai45e0?", "taie/tai45e10"], [0.25], True),
    ("tai75e01-10", ["taie/tai75e0?", "taie/tai75e10"], [2], True),
    ("tai125e01-10", ["taie/tai125e0?", "taie/tai125e10"], [1, 5], False),
    ("tai175e01-10", ["taie/tai175e0?", "taie/tai175e10"], [1, 2, 5], False),
    ("tai343e01-02", ["taie/tai343e0[12]"], [1, 30], False),
    ("tai729e01", ["taie/tai729e01"], [1, 30], False),
    *((name, [f"qaplib/{name}"], [2.5], False)
      for name in ("tai100a", "tai100b", "sko100a", "tho150")),
    ("QAPLIB", ["qaplib/*"], [1], True),
    ("dre15-42", ["dre/dre[1-4]?"], [1], True),
    *((f"dre{size}", [f"dre/dre{size}"], [1.0], True) for size in (56, 72, 90, 110, 132)),
]


def measure(settings: Settings, runs: list[Run]) -> Iterator[list[object]]:
    for name, patterns, limits, may_stop in CASES:
        instances = find_instances(settings, *patterns)
        for limit in [min(limits[0], 0.25)] if settings.quick else limits:
            batch = [solve(settings, instance, limit, seed,
                           *(["--target", instance.published] if may_stop else []))
                     for instance in instances for seed in range(1, settings.seeds + 1)]
            runs += batch
            gaps = [run.gap for run in batch]
            if gaps:
                yield [name, f"{limit:g} s", f"{mean(gaps):.3f}", f"{max(gaps):.3f}",
                       f"{sum(gap <= 0 for gap in gaps)} of {len(gaps)}"]


def run_quality(settings: Settings) -> None:
    runs: list[Run] = []
    print_table("Gap to the published cost, %",
                ["Instances", "Time", "Mean", "Worst", "Runs at or below it"],
                measure(settings, runs))
    write_csv(settings.output / "quality.csv", [run.row() for run in runs])


def keep_better_solutions(settings: Settings) -> Iterator[list[object]]:
    folder = SOURCE / "data/qap/solutions"
    folder.mkdir(exist_ok=True)
    for instance in find_instances(settings, "taie/tai125e*", "taie/tai175e*"):
        found = settings.output / f"{instance.path.stem}.sln"
        run = solve(settings, instance, 1 if settings.quick else 30, 1, "-o", found)
        stored = folder / found.name
        to_beat = int(stored.read_text().split()[1]) if stored.exists() else instance.published
        if run.history[-1][1] < to_beat:
            stored.write_text(found.read_text())
        yield [instance.path.stem, instance.published, run.history[-1][1], f"{run.gap:.2f}"]


def run_solutions(settings: Settings) -> None:
    print_table("Long runs", ["Instance", "Published", "Found", "Gap, %"],
                keep_better_solutions(settings))
