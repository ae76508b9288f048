"""Plots and the HTML page. Nothing here knows about models."""
