#!/usr/bin/env python3
"""Runs `hadamix matrix circuit` on a public corpus, and writes the tables in docs/design/corpus.md.

The corpus is that of Kranz, Leander, Stoffelen and Wiemer, in $HADAMIX_SHARED/matrices/corpus, with
the published figures in records.tsv beside it. Each matrix is run with no bound on depth and, if
there is a figure to compare with, at its least depth. Every circuit is checked here against the
file. HADAMIX names the program (default: a release build).
"""

import argparse
import csv
import json
import os
import random
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/design/corpus.md"
START, END = "<!-- scripts/xor-corpus.py writes from here -->\n", "<!-- to here -->\n"

Record = dict[str, str]
Matrix = list[list[int]]


@dataclass
class Result:
    xors: int
    depth: int
    seconds: float


def program() -> str:
    if "HADAMIX" in os.environ:
        return os.environ["HADAMIX"]
    subprocess.run(["cargo", "build", "--quiet", "--release", "-p", "hadamix"], cwd=ROOT, check=True)
    return str(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release/hadamix")


def read_matrix(path: Path) -> Matrix:
    _count, _rows, columns, *bits = map(int, path.read_text().split())
    return [bits[start : start + columns] for start in range(0, len(bits), columns)]


def shuffled(matrix: Matrix, seed: int) -> Matrix:
    generator = random.Random(seed)
    columns = generator.sample(range(len(matrix[0])), len(matrix[0]))
    return [[row[column] for column in columns] for row in generator.sample(matrix, len(matrix))]


def search(hadamix: str, matrix: Matrix, options: list[str]) -> Result:
    text = "\n".join(" ".join(map(str, row)) for row in matrix)
    command = [hadamix, "matrix", "circuit", "-", "--poly", "0x3", "--json", *options]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    printed = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    circuit = json.loads(printed)
    values, depths = [1 << bit for bit in range(len(matrix[0]))], [0] * len(matrix[0])
    for a, b in circuit["gates"]:
        values.append(values[a] ^ values[b])
        depths.append(max(depths[a], depths[b]) + 1)
    rows = [sum(bit << column for column, bit in enumerate(row)) for row in matrix]
    if [values[output] for output in circuit["outputs"]] != rows:
        sys.exit("error: a circuit does not compute its matrix")
    return Result(len(circuit["gates"]), max(depths), seconds)


def cells(result: Result | None, published: str, source: str) -> str:
    if result is None:
        return "| "
    xors = f"**{result.xors}**" if result.xors < int(published) else result.xors
    return f"{published} {source} | {xors} ({result.depth})"


def summary(label: str, pairs: list[tuple[int, int]]) -> str:
    fewer = sum(ours < theirs for ours, theirs in pairs)
    more = sum(ours > theirs for ours, theirs in pairs)
    sums = f"{sum(ours for ours, _ in pairs):,} | {sum(theirs for _, theirs in pairs):,}"
    return f"| {label} | {len(pairs)} | {fewer} | {len(pairs) - fewer - more} | {more} | {sums} |\n"


def tables(runs: list[tuple[Record, Result | None, Result | None]]) -> str:
    free = [(result.xors, int(record["published"])) for record, result, _ in runs if result]
    least = [(result.xors, int(record["published_at_it"])) for record, _, result in runs if result]
    lines = (
        f"| {record['matrix']} | {record['bits']} | {cells(free, record['published'], record['source'])} | "
        f"{cells(least, record['published_at_it'], record['source_at_it'])} |\n"
        for record, free, least in runs
    )
    return (
        "| Depth | Matrices | Fewer XORs than published | As many | More | Our sum | Published sum |\n"
        "|---|--:|--:|--:|--:|--:|--:|\n"
        f"{summary('Any', free)}{summary('Least', least)}\n"
        "| Matrix | Bits | Any depth: published | Ours (depth) | Least depth: published | Ours (depth) |\n"
        f"|---|--:|---|--:|---|--:|\n{''.join(lines)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrices", nargs="*", help="only these; the table is then printed, not written")
    parser.add_argument("--least", action="store_true", help="only at the least depth; likewise printed")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="shuffle rows and columns; likewise")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep results here, and reuse those kept")
    args = parser.parse_args()
    if "HADAMIX_SHARED" not in os.environ:
        parser.error("set HADAMIX_SHARED to the folder that holds matrices/")
    folder = Path(os.environ["HADAMIX_SHARED"]) / "matrices"
    records = list(csv.DictReader((folder / "records.tsv").read_text().splitlines(), delimiter="\t"))
    if unknown := set(args.matrices) - {record["matrix"] for record in records}:
        parser.error(f"not in records.tsv: {', '.join(sorted(unknown))}")
    hadamix = program()

    def run(name: str, *options: str) -> Result:
        kept = args.keep and args.keep / f"{name}{''.join(options)}.{args.shuffle}.json"
        if kept and kept.exists():
            return Result(**json.loads(kept.read_text()))
        matrix = read_matrix(folder / "corpus" / f"{name}.txt")
        result = search(
            hadamix, matrix if args.shuffle is None else shuffled(matrix, args.shuffle), [*options]
        )
        print(name, *options, result, file=sys.stderr)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(vars(result)))
        return result

    runs = [
        (
            record,
            None if args.least else run(record["matrix"]),
            None if record["published_at_it"] == "-" else run(record["matrix"], "--depth", "min"),
        )
        for record in records
        if not args.matrices or record["matrix"] in args.matrices
    ]
    if args.matrices or args.least or args.shuffle is not None:
        print(tables(runs), end="")
    else:
        page = PAGE.read_text()
        PAGE.write_text(page[: page.index(START)] + START + tables(runs) + page[page.index(END) :])


if __name__ == "__main__":
    main()
