"""Conversation: transcripts, chats and captions. Each reader ends in `turns`."""
