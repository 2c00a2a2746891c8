"""Chances as people read them."""


def percent(chance: float) -> str:
    """A chance in whole percent, finer near the ends, and never rounded to certainty.

    >>> [percent(chance) for chance in (1, 0.9999, 0.996, 0.65, 0.004, 1e-9, 0)]
    ['100%', '>99.9%', '99.6%', '65%', '0.4%', '<0.1%', '0%']
    """
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    decimals = 1 if 0 < chance < 0.01 or 0.99 < chance < 1 else 0
    # The nudge rounds halves up, whatever the last bit of the float.
    return f"{float(chance) + 1e-12:.{decimals}%}"
