"""Fits and writes `reibun/nbest/weights.json`: `python -m benchmarks.hearing`.

It reads train splits and the dev sketches only. Run it again after `benchmarks.weights`.
"""

import json
from pathlib import Path

from benchmarks import data
from benchmarks.hearing import recorded, simulated
from benchmarks.hearing.network import fit
from reibun import nbest


def main() -> None:
    folds = data.followed(range(recorded.FOLDS), "Recorded lists")
    fitted = fit([*(trial for fold in folds for trial in recorded.trials(fold)), *simulated.trials()])
    text = json.dumps({name: values.round(4).tolist() for name, values in fitted.items()})
    Path(nbest.__file__).with_name("weights.json").write_text(text.replace("], ", "],\n ") + "\n")


if __name__ == "__main__":
    main()
