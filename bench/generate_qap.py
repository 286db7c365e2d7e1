#!/usr/bin/env python3
"""Generates QAP instances in QAPLIB's format; see data/qap/README.md."""
import argparse
import itertools
import random
from pathlib import Path

Matrix = list[list[int]]


def zeros(size: int) -> Matrix:
    return [[0] * size for _ in range(size)]


def link(matrix: Matrix, first: int, second: int, value: int) -> None:
    matrix[first][second] = matrix[second][first] = value


def relabel(matrix: Matrix, labels: list[int]) -> Matrix:
    """Row i of the result is row labels[i] of the matrix."""
    return [[matrix[i][j] for j in labels] for i in labels]


def hierarchy(shape: list[int], rng: random.Random, heavy_inside: bool) -> Matrix:
    """Entries depend on the two blocks in which the items' paths part."""
    paths = list(itertools.product(*(range(count) for count in shape)))
    matrix = zeros(len(paths))
    between: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
    for (i, first), (j, second) in itertools.combinations(enumerate(paths), 2):
        level = next(k for k in range(len(shape)) if first[k] != second[k])
        if heavy_inside:
            talks = rng.random() < 0.8 * 0.15 ** (len(shape) - 1 - level)
            link(matrix, i, j, rng.randint(1, 3 + 6 * level) if talks else 0)
        else:
            low = 1 + 14 * (len(shape) - 1 - level)
            blocks = (first[:level + 1], second[:level + 1])
            link(matrix, i, j, between.setdefault(blocks, rng.randint(low, low + 11)))
    return matrix


def hierarchical(shape: list[int], rng: random.Random) -> tuple[Matrix, Matrix, list[int]]:
    """A program of nested groups, and a machine of nested switches."""
    return hierarchy(shape, rng, True), hierarchy(shape, rng, False), []


def planted(shape: list[int], rng: random.Random) -> tuple[Matrix, Matrix, list[int]]:
    """A mesh, and flows that never rise with the distance between their items.

    The identity then pairs the flows in falling order with the distances in
    rising order, and by the rearrangement inequality no pairing costs less.
    """
    points = list(itertools.product(*(range(count) for count in shape)))
    size = len(points)
    flow, distance = zeros(size), zeros(size)
    for (i, first), (j, second) in itertools.combinations(enumerate(points), 2):
        hops = sum(abs(a - b) for a, b in zip(first, second))
        link(distance, i, j, hops)
        link(flow, i, j, rng.randint(9 - 3 * hops, 12 - 3 * hops) if hops <= 3 else 0)
    return flow, distance, list(range(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=["hierarchical", "planted"])
    parser.add_argument("shape", help="such as 5x5x7")
    parser.add_argument("output", type=Path, help="a planted one also gets its optimal .sln")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    family = planted if arguments.family == "planted" else hierarchical
    flow, distance, optimum = family([int(count) for count in arguments.shape.split("x")], rng)

    size = len(flow)
    items, places = rng.sample(range(size), size), rng.sample(range(size), size)
    blocks = ["\n".join(" ".join(map(str, row)) for row in matrix)
              for matrix in (relabel(flow, items), relabel(distance, places))]
    arguments.output.write_text(f"{size}\n\n{blocks[0]}\n\n{blocks[1]}\n")
    if optimum:
        cost = sum(flow[i][j] * distance[i][j] for i in optimum for j in optimum)
        solution = " ".join(str(places.index(optimum[item]) + 1) for item in items)
        arguments.output.with_suffix(".sln").write_text(f"{size} {cost}\n{solution}\n")


if __name__ == "__main__":
    main()
