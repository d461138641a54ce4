"""An entity's page is one text: its note. Its description and fields restate parts of that."""
