import json
import re
import sys
from pathlib import Path

faulty, findings, fixed = (Path(name).read_text() for name in sys.argv[1:])
before, after = (dict(line.split() for line in text.splitlines()) for text in (faulty, fixed))
found = {finding["check"].removeprefix("torch-") for finding in json.loads(findings)["findings"]}
scenarios = re.findall(r'^ +run\("([a-z-]+)"', Path(__file__).with_name("faults.cpp").read_text(), re.M)
assert scenarios and sorted(before) == sorted(scenarios), f"ran {sorted(before)} of {sorted(scenarios)}"
assert set(before) <= found, f"not found: {set(before) - found}"
assert set(before.values()) == {"harmed"}, before
assert after == dict.fromkeys(before, "fine"), after
