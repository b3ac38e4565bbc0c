"""Timing sygno_fast beside its peers. They come with the ``benchmark`` extra."""
