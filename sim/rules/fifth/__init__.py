"""Fifth edition, by SRD 5.2.1."""
