"""Notifications to Discord, Slack and signed webhooks."""
