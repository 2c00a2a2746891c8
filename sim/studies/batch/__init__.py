"""Many scenarios and variations, a row for each.

`sources` reads the files and `sweep` the --vary options. `tasks` splits their combinations into work for `runners`,
which get each row from `figures`. The rows go to `output`, `summary` and `plot`.
"""
