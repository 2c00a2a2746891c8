"""Reading creatures from stat blocks and exports."""
