"""A statement on its way to review, beside what the campaign has that is the same or like it."""
