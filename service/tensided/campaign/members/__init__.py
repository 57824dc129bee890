"""The people in a campaign."""
