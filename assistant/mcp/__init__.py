"""Canon for a GM's own AI client, over the Model Context Protocol."""
