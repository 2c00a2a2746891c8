"""The numbers and switches of each table. A scenario's [house] table overrides any of them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema, create_model

from sim.model.values import Bonus, Record, Score, Word, number_in

# TOML has no null, so `false` says that a table has no such rule.
OrNever = Annotated[
    Score | None,
    BeforeValidator(lambda value: None if value is False else value),
    PlainSerializer(lambda value: False if value is None else value),
    WithJsonSchema({"anyOf": [{"type": "integer"}, {"const": False}]}),
]
Percent = Annotated[int, Field(ge=0, le=100), number_in("%")]
ShortDistance = Annotated[int, Field(ge=0, le=35), number_in("feet", "ft")]


class House(Record):
    """The d20 house page."""

    tumble_past: Score = 10
    tumble_through: Score = 15
    tumble_adds: Word[Literal["bab", "cmd", "nothing"]] = "bab"
    extra_foe: Score = 2
    fast_tumble: Score = 10
    tumbling_halves: Word[Literal["step", "move"]] = "step"
    ranks_to_tumble: Score = 0
    only_slowing_bars_tumbling: bool = False  # so a dwarf may tumble in any armor
    prone_tumble: OrNever = None

    lightly_obstructed: Score = 4
    severely_obstructed: Score = 10
    lightly_slippery: Score = 6
    severely_slippery: Score = 12
    slope_doubles_slipperiness: bool = True
    sloped: Score = 0
    sheer: Score = 0  # over 45 degrees, which only `check` can ask about
    stairs: Score = 0  # this and the next three are for `check` alone, too
    rough_water: Score = 0
    storm: Score = 0
    earthquake: Score = 0

    # DCs to run or charge
    footing_hewn_stone: OrNever = 10
    footing_flagstone: OrNever = 15
    footing_slippery: OrNever = 10
    footing_slope: OrNever = 15
    footing_steep_slope: OrNever = 20

    # DCs to balance, by width in inches
    width_over_36: OrNever = None
    width_12_to_36: OrNever = None
    width_7_to_12: Score = 10
    width_2_to_6: Score = 15
    width_under_2: Score = 20
    width_to_1: Score = 30
    width_of_a_hair: Score = 50
    liquid: OrNever = 70
    wide_rolled_from: Score = 10  # the two widest are rolled only once modifiers bring them to this
    fast_balance: Score = 5
    fall_margin: Annotated[int, Field(ge=1, le=200), number_in()] = 5
    balance_renews: bool = True  # a new roll for each multiple of speed
    ranks_to_keep_dex: OrNever = 5

    soft_landings: Annotated[tuple[Score, ...], Field(max_length=20)] = (15, 30, 45, 60)  # each takes off 10 ft
    harmless_landing: OrNever = None
    burden_bars_soft_landing: bool = True
    soft_landing_only_on_purpose: bool = False
    hard_landing_knocks_prone: bool = False

    free_stand: OrNever = 35
    wall_bounce: OrNever = 50
    bounce_height: Score = 20
    bounce_gap: ShortDistance = 5
    jump_per_square: Score = 5
    run_up: ShortDistance = 20
    jump_is_acrobatics: bool = False
    jump_when_fast: Score = 4  # for each 10 ft of speed over 30
    jump_when_slow: Score = 6  # taken off for each 10 ft under
    surface_hinders_jumps: bool = False
    catch_edge: OrNever = 15

    bare_ledge: Score = 15
    swim_calm: Score = 10
    swim_rough: Score = 15
    swim_stormy: Score = 20

    escape_ropes: Score = 15
    ropes_add_binder: bool = False
    escape_net: Score = 20
    escape_snare: Score = 23
    escape_manacles: Score = 30
    escape_masterwork_manacles: Score = 35
    tight_space: Score = 30

    ranks_per_dodge: OrNever = 10
    ranks_to_defend_better: Score = 5  # total defense is then +6
    dodge_against_one_foe: bool = True  # otherwise the feat is in `ac` already
    combat_maneuvers: bool = False  # CMB against CMD, in place of opposed checks
    pathfinder_spells: bool = False  # for grease, web and entangle
    spring_takes_the_turn: bool = False
    mobility: Bonus = 4
    charging: Bonus = -2
    prone: Bonus = -4
    squeezing: Bonus = -4
    light_undergrowth_conceals: Percent = 0
    heavy_undergrowth_conceals: Percent = 0

    @property
    def run_up_squares(self) -> int:
        return -(-self.run_up // 5)


def _table(name: str, base: type[House], **numbers: object) -> type[House]:
    """The same rules with other defaults."""
    fields = {key: (base.model_fields[key].rebuild_annotation(), value) for key, value in numbers.items()}
    return create_model(name, __base__=base, __module__=__name__, **fields)  # type: ignore[call-overload,no-any-return]


Srd35 = _table(
    "Srd35",
    House,
    tumble_past=15,
    tumble_through=25,
    tumble_adds="nothing",
    ranks_to_tumble=1,
    only_slowing_bars_tumbling=True,
    lightly_obstructed=2,
    severely_obstructed=5,
    lightly_slippery=2,
    severely_slippery=5,
    slope_doubles_slipperiness=False,
    sloped=2,
    sheer=2,
    stairs=5,
    footing_flagstone=10,
    footing_slope=10,
    footing_steep_slope=10,
    width_to_1=40,
    width_of_a_hair=60,
    liquid=90,
    harmless_landing=100,
    bounce_gap=10,
    escape_ropes=10,
    ropes_add_binder=True,
    ranks_per_dodge=None,
    light_undergrowth_conceals=20,
    heavy_undergrowth_conceals=30,
)

Pf1 = _table(
    "Pf1",
    Srd35,
    tumble_past=0,
    tumble_through=5,
    tumble_adds="cmd",
    ranks_to_tumble=0,
    prone_tumble=5,
    sheer=5,
    stairs=4,
    rough_water=2,
    storm=5,
    earthquake=10,
    footing_slope=None,
    width_over_36=0,
    width_12_to_36=5,
    width_to_1=20,
    width_of_a_hair=20,
    liquid=None,
    balance_renews=False,
    ranks_to_keep_dex=None,
    soft_landings=(15,),
    harmless_landing=None,
    burden_bars_soft_landing=False,
    soft_landing_only_on_purpose=True,
    hard_landing_knocks_prone=True,
    free_stand=None,
    wall_bounce=None,
    run_up=10,
    jump_is_acrobatics=True,
    jump_when_slow=4,
    surface_hinders_jumps=True,
    catch_edge=20,
    escape_ropes=20,
    ranks_to_defend_better=3,
    dodge_against_one_foe=False,
    combat_maneuvers=True,
    pathfinder_spells=True,
    spring_takes_the_turn=True,
)
