"""The built-in modifiers on instances that they were not tuned on."""
import math
from collections.abc import Iterator
from statistics import mean, stdev

from common import SOURCE, print_table
from qap_suite.runs import Settings, find_instances, solve

BUDGET_FACTORS = [0.25, 1, 4]


def measure(settings: Settings) -> Iterator[list[object]]:
    for size in (27, 45, 75, 125, 175):
        path = SOURCE / f"data/modifiers/size{size}.txt"
        budget = float(dict(line.split() for line in path.read_text().splitlines())["budget"])
        instances = find_instances(settings, f"taie/tai{size}e0[6-9]", f"taie/tai{size}e10")
        if len(instances) < 2:
            continue
        row: list[object] = [f"tai{size}e06-10", f"{1000 * budget:g} ms"]
        for factor in BUDGET_FACTORS:
            gains = [solve(settings, instance, factor * budget, seed, "--modifiers", "none").gap -
                     solve(settings, instance, factor * budget, seed).gap
                     for instance in instances for seed in range(1, settings.seeds + 1)]
            row.append(f"{mean(gains):.2f} ± {stdev(gains) / math.sqrt(len(gains)):.2f}")
        yield row


def run_modifiers(settings: Settings) -> None:
    print_table("Gain from the built-in modifiers, % of the published cost",
                ["Instances", "Tuned for", *(f"At {factor:g} × that" for factor in BUDGET_FACTORS)],
                measure(settings))
