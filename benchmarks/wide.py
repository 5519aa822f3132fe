"""Every feature through the library, at two sizes: `python -m benchmarks.wide [CASE ...]`.

Each case runs in a process of its own, on varied inputs of which each is seen once.
Times of requests are medians.
"""

import argparse
import cProfile
import multiprocessing
import pstats
import resource
from concurrent.futures import ProcessPoolExecutor

from benchmarks.wide_cases import CASES
from reibun.warmup import warm_up

_PROFILED_LINES = 30


def measure(name: str, size: int, profile: bool) -> tuple[dict[str, float], float]:
    """A case's times in seconds, and the megabytes by which it raised the peak of memory."""
    before, profiler = _peak_megabytes(), cProfile.Profile()
    rows = CASES[name].run(size)
    times = dict(profiler.runcall(list, rows) if profile else rows)
    if profile:
        pstats.Stats(profiler).sort_stats("tottime").print_stats(_PROFILED_LINES)
    return times, _peak_megabytes() - before


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _apart(name: str, size: int, profile: bool) -> tuple[dict[str, float], float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(measure, name, size, profile).result()


def _time(seconds: float) -> str:
    unit, scale = next(each for each in (("s", 1), ("ms", 1e-3), ("µs", 0)) if seconds >= each[1])
    amount = seconds / (scale or 1e-6)
    return f"{amount:.{0 if amount >= 10 else 1}f} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of: {', '.join(CASES)}")
    parser.add_argument("--profile", action="store_true", help="print where the larger size spends its time")
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"{unknown[0]!r} is no case. Use any of: {', '.join(CASES)}.")
    warm_up()
    print("| what | small | ten times that | growth |\n|---|---|---|---|", flush=True)
    for name in options.cases or CASES:
        size, unit, _ = CASES[name]
        small, small_memory = _apart(name, size, False)
        large, large_memory = _apart(name, 10 * size, options.profile)
        print(f"| **{name}** | {size:,} {unit} | {10 * size:,} | |")
        for row, seconds in small.items():
            print(f"| {row} | {_time(seconds)} | {_time(large[row])} | {large[row] / seconds:.1f}× |")
        print(
            f"| peak memory, inputs included | +{small_memory:,.0f} MB | +{large_memory:,.0f} MB | |",
            flush=True,
        )


if __name__ == "__main__":
    main()
