"""Markup, understood once."""
