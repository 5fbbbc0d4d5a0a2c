"""The lock that matplotlib holds while it draws a figure.

Why: all threads share one mathtext parser, which is not thread-safe. matplotlib relies on this
lock to protect it, so we must hold the same lock when we measure a formula outside a draw.
"""

import os
import threading

from matplotlib.figure import Figure

RENDER_LOCK = getattr(Figure, "_render_lock", None) or threading.RLock()

if hasattr(os, "register_at_fork"):
    # Make a fork wait for the lock. Otherwise the child could inherit it locked, together with
    # the rcParams that a save had changed.
    os.register_at_fork(
        before=RENDER_LOCK.acquire,
        after_in_parent=RENDER_LOCK.release,
        after_in_child=RENDER_LOCK.release,
    )
