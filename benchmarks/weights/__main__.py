"""Fits and writes `reibun/fragment/weights.json`: `python -m benchmarks.weights`.

It reads train splits and the dev sketches only. It leaves out cais, nlupp_banking and dstc2, which show
how the weights fare elsewhere.
"""

import json
from pathlib import Path

from benchmarks.weights.cuts import fit_cuts
from benchmarks.weights.intents import fit_judge
from benchmarks.weights.spans import fit_calibration, fit_measures
from benchmarks.weights.stances import fit_stances
from reibun import fragment
from reibun.fragment import weights

CUT_TABLES = {
    "whole": weights.WHOLE_WEIGHTS,
    "part": weights.PART_WEIGHTS,
    "cut": weights.CUT_WEIGHTS,
    "glance": weights.GLANCE_WEIGHTS,
    "promise": weights.PROMISE_WEIGHTS,
}


def main() -> None:
    # Each stage is fitted on projects that are built with the weights of the stages before.
    weights.SPAN_LAYER[:], weights.MEASURE_WEIGHTS[:] = fit_measures()
    weights.CALIBRATION[:] = fit_calibration()
    weights.JUDGE.hidden[:], weights.JUDGE.output[:] = fit_judge()
    cuts = fit_cuts()
    for own, values in zip(CUT_TABLES.values(), cuts, strict=True):
        own[:] = values.tolist()
    fitted = {
        "span_layer": weights.SPAN_LAYER,
        "measures": weights.MEASURE_WEIGHTS,
        "calibration": weights.CALIBRATION,
        "judge_layer": weights.JUDGE.hidden,
        "judge_output": weights.JUDGE.output,
        **dict(zip(CUT_TABLES, cuts, strict=True)),
        **dict(zip(("stance_layer", "stance_output"), fit_stances(), strict=True)),
    }
    lines = [
        f'"{name}": {json.dumps(values.astype(float).round(3).tolist())}'.replace("], ", "],\n  ")
        for name, values in fitted.items()
    ]
    Path(fragment.__file__).with_name("weights.json").write_text("{" + ",\n ".join(lines) + "}\n")


if __name__ == "__main__":
    main()
