"""Scenarios, routes, checks, risks and events, and the interface that a game fills."""
