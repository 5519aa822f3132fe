"""Both methods on nine types: `python -m benchmarks.bootstrap [--method guarded] [--thresholds 0.3 0.2]`.

The corpus is every text of a set, and the seeds are a random tenth of one type's phrases.
"""

import argparse
import warnings

import numpy as np

from benchmarks.bootstrap_tasks import NINE_TYPES, whole_set
from reibun.bootstrap import Method, bootstrap


def table(method: Method, threshold: float | None, draws: range) -> None:
    title = method if threshold is None else f"{method}, threshold {threshold}"
    print(f"\n| {title} | labelling F1 | list precision | list recall |\n|---|---|---|---|")
    means = []
    for set_name, names in NINE_TYPES.items():
        data = whole_set(set_name)
        for name in names:
            seeds = [{name: data.random_tenth(name, draw)} for draw in draws]
            runs = [bootstrap(data.corpus, given, method=method, threshold=threshold) for given in seeds]
            means.append(np.nanmean([data.score(run, name) for run in runs], axis=0))
            print_row(f"{set_name} {name}", means[-1])
    print_row("mean", np.nanmean(means, axis=0))


def print_row(name: str, figures: np.ndarray) -> None:
    print(
        f"| {name} |", *("- |" if np.isnan(figure) else f"{figure:.1f} |" for figure in figures), flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=("guarded", "classic"))
    parser.add_argument("--thresholds", type=float, nargs="+", default=(0.3, 0.26, 0.23, 0.2))
    parser.add_argument("--first-draw", type=int, default=0, help="Three draws of seeds are averaged.")
    options = parser.parse_args()
    draws = range(options.first_draw, options.first_draw + 3)
    warnings.filterwarnings("ignore", "Mean of empty slice")
    if options.method != "classic":
        table("guarded", None, draws)
    if options.method != "guarded":
        for threshold in options.thresholds:
            table("classic", threshold, draws)


if __name__ == "__main__":
    main()
