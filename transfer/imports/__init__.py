"""Bringing a bundle into a campaign: preview, apply, import again, and remove."""
