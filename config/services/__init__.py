"""The private PostgreSQL and Valkey that run when no external ones are configured."""
