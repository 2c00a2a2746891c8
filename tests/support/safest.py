from functools import partial

import sim

safest = partial(sim.plan, prefer="safest")
