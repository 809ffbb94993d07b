"""A user's own collection as a table. Its tree may come as paths, level columns, parent ids or codes."""
