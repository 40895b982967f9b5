"""The page around the views: its shell, controls and player, and the messages that drive it."""
