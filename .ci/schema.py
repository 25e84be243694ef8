"""Checks `agentboard schema` with a real validator: it must accept our scenarios, and refuse wrong ones."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

SCENARIOS = [
    "presets/starter.toml",
    "presets/tasks/*.toml",
    "presets/strategies/*.toml",
    "presets/patterns/*.toml",
    "presets/calibrations/*.toml",
    "tests/cases*/*.toml",
    "tests/released/*/scenario.toml",
]
# What agentboard writes must be valid too.
WRITERS = [
    "export router calibrated --format toml",
    "new - --from cascade",
]
WRONG = [
    "later-version",
    "not-whole",
    "out-of-range",
    "percent-as-number",
    "steps-and-list",
    "unknown-key",
    "unknown-setting",
    "unknown-step-key",
    "unknown-table",
]


def main(program: str) -> int:
    def output(command: str) -> str:
        return subprocess.run([program, *command.split()], check=True, capture_output=True, text=True).stdout

    schema = json.loads(output("schema"))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)

    texts = {str(path): path.read_text() for pattern in SCENARIOS for path in Path().glob(pattern)}
    texts |= {command: output(command) for command in WRITERS}
    faults = [
        f"{name}: {error.json_path}: {error.message}"
        for name, text in texts.items()
        for error in validator.iter_errors(tomllib.loads(text))
    ]
    for name in WRONG:
        if validator.is_valid(tomllib.loads(Path(f"tests/bad/{name}.toml").read_text())):
            faults.append(f"tests/bad/{name}.toml is accepted")
    print("\n".join(faults) or f"ok: the schema accepts {len(texts)} scenarios, and refuses {len(WRONG)} wrong ones")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
