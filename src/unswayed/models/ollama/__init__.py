"""Ollama's own API. Its OpenAI-compatible one cannot set the window, and cuts a long prompt."""
