import numpy as np
import pytest

from siftlab.graphs.matching import Descriptors, in_paired_regions, match_keypoints


def matches(target, model, ratio):
    ends = match_keypoints(Descriptors(target), Descriptors(model), ratio)
    return sorted(zip(*ends, strict=True))


def slow_matches(target, model, ratio):
    claims = {}
    for number, descriptor in enumerate(target.astype(int) if len(model) > 1 else []):
        squared = ((model - descriptor) ** 2).sum(axis=1)
        first, second = np.argsort(squared, kind="stable")[:2]
        if squared[first] < ratio * ratio * squared[second]:
            claims.setdefault(first, []).append((squared[first], number))
    return sorted((min(rivals)[1], claimed) for claimed, rivals in claims.items())


@pytest.mark.parametrize("counts", [(0, 5), (5, 0), (5, 1), (1, 2), (16, 17), (33, 3), (70, 601)])
@pytest.mark.parametrize(("dimensions", "span"), [(8, 1), (13, 20), (128, 127)])  # 1 makes ties
@pytest.mark.parametrize("ratio", [0.8, 1])
def test_matches_equal_a_slow_search(counts, dimensions, span, ratio):
    random = np.random.default_rng(counts)
    target, model = (random.integers(-span, span + 1, (n, dimensions), np.int8) for n in counts)
    shared = min(counts) // 2
    target[:shared] = model[::-1][:shared]
    assert matches(target, model, ratio) == slow_matches(target, model, ratio)


def test_the_closest_claim_stands_and_an_ambiguous_one_is_not_made():
    model = np.array([[0, 0], [100, 0], [0, 100]], np.int8)
    target = np.array([[5, 0], [1, 0], [50, 0], [0, 90]], np.int8)
    assert matches(target, model, 0.8) == [(1, 0), (3, 2)]


@pytest.mark.parametrize(("least", "kept"), [(1, range(6)), (2, [0, 1, 3, 4, 5]), (3, [3, 4, 5])])
def test_regions_pair_where_they_share_enough_matches(least, kept):
    here, there = np.array([[0, 0, 0, 200, 200, 200], [1, 1, 255, 1, 1, 1]], np.uint8)
    assert np.flatnonzero(in_paired_regions(here, there, least)).tolist() == list(kept)
