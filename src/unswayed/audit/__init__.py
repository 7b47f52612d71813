"""How easily a model is swayed, and what the briefing changes about that."""
