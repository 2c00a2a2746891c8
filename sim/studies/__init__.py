"""Questions that take many plans: batches, sweeps, trials and the designer's report."""
