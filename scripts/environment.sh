# Sourced by the other scripts: makes .venv if it is missing or pyproject.toml has changed.
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
python="$root/.venv/bin/python"

# The stamp is written last, so an interrupted install is repeated.
stamp="$root/.venv/installed-pyproject.toml"
if ! cmp -s "$root/pyproject.toml" "$stamp"; then
  echo "Installing corrnet-lab and its dependencies into $root/.venv; this takes a few minutes." >&2
  "${PYTHON:-python3}" -m venv "$root/.venv"
  "$python" -m pip install --quiet --editable "$root[dev]" >&2
  cp "$root/pyproject.toml" "$stamp"
fi
