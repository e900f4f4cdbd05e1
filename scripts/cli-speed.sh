#!/usr/bin/env bash
# Times the command line beside openssl and age, measures its memory, and round-trips a large file
# through every cipher. Needs hyperfine, openssl, age, GNU time and 3 GiB of memory-backed storage.
#
# Usage: scripts/cli-speed.sh [time|memory|round-trip]...   (default: all three)
# SCRATCH names the storage (default /dev/shm); HADAMIX names a built program.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -z "${HADAMIX:-}" ]; then
    cargo build --quiet --release -p hadamix
    HADAMIX=${CARGO_TARGET_DIR:-target}/release/hadamix
fi
PATH=$(dirname "$(realpath "$HADAMIX")"):$PATH

folder=$(mktemp -d "${SCRATCH:-/dev/shm}/hadamix.XXXXXX")
trap 'rm -rf "$folder"' EXIT
cd "$folder"

key=000102030405060708090a0b0c0d0e0f
iv=00112233445566778899aabbccddeeff
hadamix keygen -o key
head -c 1G /dev/zero | hadamix raw encrypt --cipher aes --mode ctr --key $key --iv $iv -o plain

compare_times() {
    age-keygen -o age.key 2>/dev/null
    openssl version
    echo "age $(age --version)"
    hyperfine --shell=none --warmup 1 --runs "${RUNS:-10}" --prepare 'rm -f out' \
        --style none --time-unit millisecond --export-markdown times.md \
        -n 'hadamix raw encrypt --cipher scheme1 --mode ctr' \
        "hadamix raw encrypt --cipher scheme1 --mode ctr --key $key --iv $iv plain -o out" \
        -n 'openssl enc -aes-128-ctr' \
        "openssl enc -aes-128-ctr -K $key -iv $iv -in plain -out out" \
        -n 'hadamix encrypt --cipher scheme3-mds' \
        'hadamix encrypt --cipher scheme3-mds --key-file key plain -o out' \
        -n 'age' \
        "age -r $(age-keygen -y age.key) -o out plain"
    cat times.md
    rm -f out
}

# Runs hadamix, and writes its peak resident memory in KiB to the file named first.
peak() {
    env time --format %M --output "$1" hadamix "${@:2}"
}

measure_memory() {
    local raw=(--cipher scheme1 --mode ctr --key "$key" --iv "$iv") size
    echo '| Input | raw encrypt, KiB | encrypt, KiB | decrypt, KiB |'
    echo '|---|---|---|---|'
    for size in 1 10; do
        truncate --size "${size}G" sparse
        peak raw.kib raw encrypt "${raw[@]}" sparse -o /dev/null
        peak encrypt.kib encrypt --key-file key sparse |
            peak decrypt.kib decrypt --key-file key -o /dev/null
        echo "| $size GiB | $(<raw.kib) | $(<encrypt.kib) | $(<decrypt.kib) |"
    done
}

round_trip() {
    local cipher options
    for cipher in aes scheme1 scheme2 scheme3 scheme2-shift scheme3-mds falcon; do
        options=(--cipher "$cipher" --mode ecb --key-file key)
        hadamix raw encrypt "${options[@]}" plain -o out --force 2>/dev/null
        hadamix raw decrypt "${options[@]}" out 2>/dev/null | cmp - plain
        if [ "$cipher" != scheme2 ]; then
            hadamix encrypt --cipher "$cipher" --key-file key plain -o out --force 2>/dev/null
            hadamix decrypt --key-file key out | cmp - plain
        fi
        echo "$cipher: 1 GiB came back unchanged"
    done
}

[ $# -gt 0 ] || set -- time memory round-trip
for part; do
    case $part in
    time) compare_times ;;
    memory) measure_memory ;;
    round-trip) round_trip ;;
    *) echo "unknown part $part: use time, memory or round-trip" >&2 && exit 2 ;;
    esac
done
