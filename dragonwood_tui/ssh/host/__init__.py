"""What the host can do to a server, running or stopped, and the log that tells them what happened."""
