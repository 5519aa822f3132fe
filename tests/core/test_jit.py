import ctypes

import pytest
from numba.core.caching import NullCache

from reibun import jit


@pytest.mark.parametrize("decorator", [jit.kernel, jit.leaf, jit.inline])
def test_kernels_run_without_the_gil(decorator, monkeypatch):
    monkeypatch.setattr(jit, "_ImportAwareCache", lambda function: NullCache())
    holds_gil = ctypes.CFUNCTYPE(ctypes.c_int)(("PyGILState_Check", ctypes.pythonapi))
    assert ctypes.pythonapi.PyGILState_Check() == 1
    assert decorator(lambda: holds_gil())() == 0


def test_the_cache_of_a_kernel_follows_the_modules_that_it_imports(monkeypatch):
    def digest_after_changing(changed):
        monkeypatch.setattr(jit, "_source", lambda module: source(module) + "#" * (module == changed))
        return jit._digest_with_imports.__wrapped__("reibun.fragment.read")

    source = jit._source
    assert digest_after_changing("reibun.fragment.table") != digest_after_changing(None)
    assert digest_after_changing("reibun.nbest.choice") == digest_after_changing(None)
