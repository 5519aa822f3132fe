"""The utterance alignment of Kim, Jeong and Lee (2007), section 2.2.

A pattern `ref` has n words, some of them `LABEL`, and an utterance `tar` has m. The paper's matrix is

    M[i, j] = (tar[i] == ref[j]) + the greatest of M[i + 1, j + 1:] and M[i + 1:, j + 1]

`best`, of shape (m + 1, n + 1), holds those greatest values: `best[i, j]` is the greatest of `M[i, j:]` and
`M[i:, j]`. That fills the matrix in O(mn), and `best[0, 0]` is the M(0,0) of equation 4.

The paper breaks no ties. Here a label keeps absorbing words while that loses no match, as its figure 4
needs; otherwise the nearest cell wins, and a skip in the pattern comes before one in the utterance.
"""

from reibun.jit import Doubles, Ints, Longs, inline, leaf

LABEL = -1


@leaf
def fill(ref: Ints, tar: Ints, best: Ints) -> None:
    m, n = len(tar), len(ref)
    for j in range(n + 1):
        best[m, j] = 0
    for i in range(m - 1, -1, -1):
        best[i, n] = right = diagonal = 0
        for j in range(n - 1, -1, -1):
            below = best[i + 1, j]
            best[i, j] = right = max(right, below, diagonal + (tar[i] == ref[j]))
            diagonal = below


@inline
def cell(ref: Ints, tar: Ints, best: Ints, i: int, j: int) -> int:
    """The paper's M[i, j]."""
    return int(best[i + 1, j + 1] + (tar[i] == ref[j]))


@inline
def _nearest_best(ref: Ints, tar: Ints, best: Ints, i: int, j: int) -> tuple[int, int]:
    """The greatest cell in the row and the column that start at (i, j)."""
    if i < len(tar) and j < len(ref):
        for skip in range(max(len(tar) - i, len(ref) - j)):
            if j + skip < len(ref) and cell(ref, tar, best, i, j + skip) == best[i, j]:
                return i, j + skip
            if i + skip < len(tar) and cell(ref, tar, best, i + skip, j) == best[i, j]:
                return i + skip, j
    return i, j


@leaf
def align(ref: Ints, tar: Ints, best: Ints, spans: Longs) -> tuple[float, int]:
    """The score of equation 4 and the number of labels aligned. `spans` gets the words that each took."""
    fill(ref, tar, best)
    if best[0, 0] == 0:
        return 0.0, 0
    labels = extracted = 0
    i, j = _nearest_best(ref, tar, best, 0, 0)
    while i < len(tar) and j < len(ref):
        if ref[j] == LABEL:
            spans[labels, 0] = i
            while i + 1 < len(tar) and cell(ref, tar, best, i + 1, j) >= best[i + 1, j + 1]:
                i += 1
            spans[labels, 1] = i + 1
            extracted += i + 1 - spans[labels, 0]
            labels += 1
        if tar[i] == ref[j]:
            i, j = i + 1, j + 1
        else:
            i, j = _nearest_best(ref, tar, best, i + 1, j + 1)
    # A label may take a word that the matrix counted as a match, but the paper's scores end at 1.
    return min(1.0, 2 * best[0, 0] / (len(ref) - labels + len(tar) - extracted)), labels


@leaf
def align_all(
    ref: Ints, words: Ints, starts: Longs, ends: Longs, best: Ints, spans: Longs, scores: Doubles
) -> int:
    """Align a pattern with utterances. Return the number of spans, which are positions in `words`."""
    count = 0
    for utterance in range(len(starts)):
        score, labels = align(ref, words[starts[utterance] : ends[utterance]], best, spans[count:])
        for _ in range(labels):
            spans[count, 0] += starts[utterance]
            spans[count, 1] += starts[utterance]
            scores[count] = score
            count += 1
    return count
