#!/usr/bin/env bash
# Runs the tests with the oldest version of each dependency that pyproject.toml allows.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=.venv-oldest
"${PYTHON:-python3}" -m venv --clear $venv
$venv/bin/python - > $venv/oldest.txt <<'PYTHON'
import re, tomllib

with open("pyproject.toml", "rb") as file:
    settings = tomllib.load(file)
extras = settings["project"]["optional-dependencies"]
needs = [*settings["build-system"]["requires"], *settings["project"]["dependencies"]]
for needed in (*needs, *extras["dask"], *extras["exact"], *extras["networkx"]):
    print(re.sub(r"\[.*\]", "", needed).replace(">=", "=="))
PYTHON
$venv/bin/pip install --quiet --requirement $venv/oldest.txt
$venv/bin/pip install --quiet --constraint $venv/oldest.txt --no-build-isolation '.[test]'
# Old releases warn about each other, which is no fault of ours.
$venv/bin/pytest --quiet -W ignore tests
