"""Scenarios, routes, checks, events and answers, and the interface that a ruleset fills."""
