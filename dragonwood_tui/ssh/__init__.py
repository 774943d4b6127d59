"""The SSH server: the same app, once for each guest, around shared tables."""
