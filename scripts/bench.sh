#!/usr/bin/env bash
# Runs the software benchmarks, prints the tables of docs/performance.md and the timings of
# docs/papers.md, and draws target/bench/speed.svg. Arguments go to criterion. Run it alone.
set -euo pipefail
cd "$(dirname "$0")/.."
results=$PWD/target/bench

bench() {
  local folder=$1 name=$2
  shift 2
  CRITERION_HOME=$results/$folder cargo bench --quiet -p hadamix-benches --bench "$name" -- "$@" >&2
}

rm -rf "$results"
bench ciphers ciphers "$@"
bench papers papers "$@"
# The aes crate picks its portable back end only at compile time, so that takes a second build.
RUSTFLAGS='--cfg aes_backend="soft"' CARGO_TARGET_DIR=target/soft \
  bench soft ciphers "$@" 'crypt 16384/(aes crate|portable)'
cargo run --quiet -p hadamix-benches -- "$results"
