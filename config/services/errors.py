class ServiceError(Exception):
    """Something could not be started or reached; the message is one line for the user."""
