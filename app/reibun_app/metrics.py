"""Prometheus metrics. Their labels are routes, statuses and projects' names, and never what was said."""

import functools
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily

_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


@contextmanager
def shared_by_workers() -> Iterator[None]:
    """Processes that start meanwhile count in files, so that any one of them can answer for all."""
    with tempfile.TemporaryDirectory(prefix="reibun-metrics-") as folder:
        os.environ[_FOLDER_VARIABLE] = folder
        try:
            yield
        finally:
            del os.environ[_FOLDER_VARIABLE]


def forget_worker(process_id: int) -> None:
    multiprocess.mark_process_dead(process_id)  # type: ignore[no-untyped-call]


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        seconds = Histogram(
            "reibun_request_seconds",
            "From a request's headers to the end of its response.",
            ["route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        answers = Counter(
            "reibun_utterances", "Utterances, by their outcome.", ["project", "outcome"], registry=registry
        )
        # Finding a series takes longer than counting in it.
        self.seconds = functools.cache(seconds.labels)
        self.answers = functools.cache(answers.labels)
        self.lag = Gauge(
            "reibun_revision_lag",
            "The most revisions that a worker is behind in any project.",
            multiprocess_mode="livemax",
            registry=registry,
        )
        self.database_up = Gauge(
            "reibun_database_up",
            "Whether every worker's last look at the database succeeded.",
            multiprocess_mode="livemin",
            registry=registry,
        )

    def text(self, jobs: Mapping[tuple[str, str], int]) -> bytes:
        registry = self._registry
        if _FOLDER_VARIABLE in os.environ:
            registry = CollectorRegistry()
            multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry) + generate_latest(_Jobs(jobs))


@dataclass(frozen=True)
class _Jobs:
    counts: Mapping[tuple[str, str], int]

    def collect(self) -> list[GaugeMetricFamily]:
        family = GaugeMetricFamily("reibun_jobs", "Jobs in the database.", labels=["kind", "status"])
        for labels, count in self.counts.items():
            family.add_metric(labels, count)
        return [family]
