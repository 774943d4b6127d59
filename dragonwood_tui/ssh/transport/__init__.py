"""SSH connections and channels, and the sessions that run on them."""
