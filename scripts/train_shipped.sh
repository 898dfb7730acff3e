#!/usr/bin/env bash
# Train both engines' shipped weights. The argument is the folder that holds corpora/ and knowledge/.
set -euo pipefail
data=${1:?Usage: scripts/train_shipped.sh DATA_FOLDER}
root=$(dirname "$0")/..
shipped=$root/kbcoref/ranker/shipped
# Kept between runs, so that a stopped run carries on.
work=$root/build/training
mkdir -p "$work"

kbcoref cache build --dump "$data/knowledge/wikidata-slice/slice.nt.gz" --cache "$work/slice.db"
python "$root/scripts/wikipedia_text.py" "$data"/knowledge/samples/wikipedia-xml/*.bz2 > "$work/wikipedia.jsonl"

common=(
    "$data/corpora/ontogum/train.jsonl" "$data/corpora/gap/gap-development.tsv"
    --partial "$data/corpora/litbank/train.jsonl"
    --dev "$data/corpora/ontogum/dev.jsonl"
    --cache "$work/slice.db"
)
[ -e "$work/accurate.npz" ] || kbcoref train "${common[@]}" --engine accurate -o "$work/accurate.npz"
kbcoref train "${common[@]}" --teacher "$work/accurate.npz" --unlabelled "$work/wikipedia.jsonl" -o "$work/hybrid.npz"
mv "$work/accurate.npz" "$work/hybrid.npz" "$shipped"
