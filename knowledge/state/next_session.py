from campaigns.current_session import NextSession, next_session

__all__ = ["NextSession", "next_session"]
