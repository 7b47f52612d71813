"""How often models, agents and panels were right, and backtests that add to that."""
