"""Weights that are the same for every project. `python -m benchmarks.fit_weights` writes this file."""

# In the order of the measures in `traits`.
MEASURE_WEIGHTS = (
    0.45,
    1.24,
    0.29,
    0.8,
    1.56,
    -0.25,
    0.0,
    -0.38,
    0.99,
    0.93,
    0.49,
    0.61,
    -0.63,
    0.33,
    -0.08,
    -0.47,
    -0.48,
    0.21,
    0.46,
    -0.62,
    -0.16,
    -0.43,
    0.94,
    -1.27,
    -0.14,
    0.26,
    0.04,
)

# In the order of `decision.evidence`.
IN_SCOPE_WEIGHTS = (2.91, 3.68, 3.42, -6.39, 0.38, 0.48, -1.29, 0.66, 0.06, -0.43, -0.3, -2.26)
RIGHT_INTENT_WEIGHTS = (-2.54, 0.06, 3.78, -0.12, -1.49, 6.84, -2.08, 0.18, 0.2, -1.44, 0.06, 2.84)
