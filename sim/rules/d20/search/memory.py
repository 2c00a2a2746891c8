"""What a label remembers, packed into integers.

Word 0 is the turn: its kind, the balance roll and the jump. Word 1 is movement spent on the current balance roll,
and a count. Then comes a word for each foe that has been met and can be met again, in order of their numbers.
"""

from sim.compiled import inlined

Bits = tuple[int, int]  # shift and width
HEAD_WORDS = 2

# Word 0
GUARD = (0, 3)
STEPS_LEFT = (3, 2)  # 0 for no limit
SHELTERED = (5, 1)
SLOW_TUMBLES = (6, 1)
FAST_TUMBLES = (7, 1)
HALVED = (8, 1)
ONLY_PLAIN = (9, 1)
OPENS_DOOR = (10, 1)
SQUEEZES = (11, 1)
NIMBLE = (12, 1)
BALANCE_PASSED = (13, 5)  # how many of the lowest faces the held roll is known not to show
BALANCE_KNOWN = (18, 1)  # it shows exactly the next
HEADING = (19, 3)
RUN_UP = (22, 3)
IN_THE_AIR = (25, 6)
ORIGIN = (31, 24)  # of a run or a charge
AVOIDS_FOES = (55, 1)  # when taking 20

# Word 1
FOES_ROLLED = (0, 11)  # kept here only where a lower count might be worse; otherwise it is the label's rank
BALANCING = (11, 52)

# A foe's word. Among the attempts that are still unhurt, the weight of those whose roll has not failed is
# faces × LIVE, and that of those whose roll has failed, and that were then missed, is SETTLED.
PASSED = (0, 5)  # as BALANCE_PASSED; 20 once the roll has failed for certain
KNOWN = (5, 1)
EARLIER = (6, 11)  # foes rolled against before this one
ROLLED = (17, 1)
WALKED = (18, 1)
ATTACKED = (19, 1)  # its attack is spent
LIVE = (20, 12)
SETTLED = (32, 17)
FOE = (49, 12)  # the highest bits, so that words sort by foe

WHOLE = 4000  # chances of a miss are counted in these parts: twentieths of the die, times percent of concealment, twice
NO_FOE = (1 << FOE[1]) - 1  # pads the rows of seeds to one length


@inlined
def get(word: int, bits: Bits) -> int:
    return word >> bits[0] & (1 << bits[1]) - 1


@inlined
def put(word: int, bits: Bits, value: int) -> int:
    return word & ~((1 << bits[1]) - 1 << bits[0]) | value << bits[0]


@inlined
def unmet(foe: int) -> int:
    return foe << FOE[0] | WHOLE << LIVE[0]


@inlined
def done_with(foe: int) -> int:
    """A foe that can neither attack again nor be tumbled through."""
    return unmet(foe) | 20 << PASSED[0] | 1 << WALKED[0] | 1 << ATTACKED[0] | 1 << SETTLED[0]


def pack(*values: tuple[Bits, int], word: int = 0) -> int:
    for bits, value in values:
        word = put(word, bits, int(value))
    return word
