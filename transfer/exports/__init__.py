"""A campaign as files to take away: a backup, an Obsidian vault or one HTML page."""
