#!/usr/bin/env bash
# Builds the sdist and a wheel from it into dist/. Installs that wheel, and then the last commit by
# its git URL, each into a fresh environment outside the checkout, and uses them.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
senate=$(realpath "${SYGNO_FAST_DATA:?must name the public data}/voteview/S116_votes.csv.xz")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv tools
tools/bin/pip install --quiet build mypy
tools/bin/python -m build --outdir built "$project" > build.log
mkdir -p "$project/dist" && cp built/* "$project/dist"

for source in built/*.whl "git+file://$project"; do
  rm -rf env out
  "${PYTHON:-python3}" -m venv env
  env/bin/pip install --quiet "$source"
  env/bin/sygno-fast demo --out out/demo > /dev/null
  env/bin/sygno-fast analyze "$senate" --out out/senate | grep 'index 114, proven optimal'
  env/bin/sygno-fast communities "$senate" > /dev/null
  tools/bin/mypy --python-executable env/bin/python -c '
import signed_networkx, nodes_position, sygno_fast as sf
reveal_type(sf.as_graph([[0]]).core.weight_unit())' | grep 'Revealed type is.*float'
  echo "$source works"
done
