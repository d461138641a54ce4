"""The sample campaign. Its text is in data/, and it is built through the real actions."""
