"""The bits that it takes to send a rule set and its errors (Cohen, 1995; Quinlan, 1995)."""

from math import log2

#: Conditions overlap in what they say, so a rule is charged only this share of its bits.
REDUNDANCY = 0.5


def subset_bits(size: float, chosen: float, expected_share: float) -> float:
    """To name `chosen` items among `size`, when each is expected with the given probability."""
    share = min(max(expected_share, 1e-12), 1 - 1e-12)
    return -chosen * log2(share) - (size - chosen) * log2(1 - share)


def rule_bits(length: int, n_conditions: int) -> float:
    """To send the number of a rule's conditions, and which of all possible ones they are."""
    if not length:
        return 0.0
    length_bits = log2(length) + (2 * log2(log2(length)) if length > 1 else 0)
    return REDUNDANCY * (length_bits + subset_bits(n_conditions, length, length / n_conditions))


def error_bits(covered: int, uncovered: int, fp: int, fn: int, fp_share: float) -> float:
    """To send the number of errors, and which covered and which uncovered rows they are.

    The larger side is coded by the errors expected there, with `fp_share` of all errors expected
    to be false positives; the smaller side by its actual errors.
    """
    if covered > uncovered:
        expected_fp, expected_fn = fp_share * (fp + fn), float(fn)
    else:
        expected_fp, expected_fn = float(fp), (1 - fp_share) * (fp + fn)
    return (
        log2(covered + uncovered + 1)
        + subset_bits(covered, fp, expected_fp / max(covered, 1))
        + subset_bits(uncovered, fn, expected_fn / max(uncovered, 1))
    )
