"""The sub-agents' twins for when there is no chat model. They rest on the one reading."""
