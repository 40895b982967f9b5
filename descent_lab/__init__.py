"""Descent Lab: watch gradient-based optimizers move over a loss surface."""
