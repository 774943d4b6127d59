"""The SSH server: the same app, once for each guest, around shared tables."""

import logging

log = logging.getLogger("dragonwood")  # the host's, which never holds talk, codes or cards
