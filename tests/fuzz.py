"""Coverage-guided fuzzing of the parsers: python -m tests.fuzz PARSER [libFuzzer's options]. `make fuzz` runs all.

Each finding becomes a case in the tests of its parser.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rules"]):
    from tests.fuzz_targets import PARSERS

target, seeds = PARSERS[sys.argv[1]]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds()):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], corpus, "-timeout=5", "-max_len=2000", *sys.argv[2:]], target)
    atheris.Fuzz()
