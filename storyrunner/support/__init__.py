"""Small tools with no knowledge of stories."""
