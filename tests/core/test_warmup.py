"""A kernel that the warm-up misses would be compiled, unannounced, inside a request."""

import gc
import io
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from reibun import Extractor, jit
from reibun.extractor import SMALL
from reibun.warmup import warm_up
from tests.core.bots import TRIPS
from tests.markup import example

TEXTS = [
    "fly from londn to new castle, no, to quito",
    "um i want to fly to oslo and how many bags can i take",
    "fly to oslo how many bags can i take",
    "i don't want to fly to rome",
    "no flight please",
    "東京まで",
    "",
]


def signatures():
    kernels = [
        each for each in gc.get_objects() if type(each) is jit._Kernel and "_from_python" in vars(each)
    ]
    return {(each.__qualname__, str(types)) for each in kernels for types in each._from_python.signatures}


def used_after_warming_up():
    warm_up()
    warm = signatures()
    filler = [example(f"note {number} for me", "note") for number in range(SMALL)]
    built = Extractor(
        TRIPS + filler, entities={"city": ["london", "newcastle"]}, thesaurus={"go": ["fly", "jet"]}
    )
    built.save(saved := io.BytesIO())
    for extractor in (
        built,
        Extractor.load(io.BytesIO(saved.getvalue())),
        Extractor(TRIPS, language="ja"),
        Extractor(),
    ):
        for method in ("fragment", "sentence", "continuous", "segmented"):
            for text in TEXTS:
                extractor.extract(text, method=method, explain=True)
                extractor.extract(
                    text, method=method, expected=["fly", "origin"], entities={"city": ["quito"]}
                )
        extractor.add_values("city", {"lisbon": ["lisboa"]})
        extractor.remove(extractor.add(example("sail to [bergen](destination:city)", "sail")).id)
        extractor.extract(nbest=[{"text": text} for text in TEXTS], allowed_intents=["fly"])
    return sorted(signatures() - warm)


def test_no_request_or_edit_needs_a_kernel_that_the_warm_up_left_out():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        assert fresh.submit(used_after_warming_up).result() == []


def modules_after_warming_up():
    warm_up()
    return set(sys.modules)


def test_cached_kernels_load_without_the_modules_that_compile_them():
    warm_up()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        assert not {"numba.np.arraymath", "scipy.linalg"} & fresh.submit(modules_after_warming_up).result()
