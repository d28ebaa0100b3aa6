"""Metrics, as pure functions of a predicted and a reference Doc."""
