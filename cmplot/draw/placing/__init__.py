"""Put a figure where it belongs, and keep it fitted there as it is resized and edited.

`destination` picks the Axes or figure to draw on. The main Axes then gets a `locator`, which
matplotlib calls before each draw. The locator asks its region (`regions`) for the available space,
which `surroundings` measures; fits the figure again if the space or the user's edits have changed;
and moves any twin Axes or colour bars that the user has `attached`.

A locator is used rather than a ``LayoutEngine`` because a figure has only one engine, which may be
the user's, and because ``savefig`` draws a figure twice if it has one.
"""
