"""Pictures. Each takes ``ax=`` and returns the Axes."""

from sygno_fast.plot.balance_picture import balance, new_axes

__all__ = ["balance", "new_axes"]
