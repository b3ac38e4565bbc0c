"""What a careful user would write without sygno_fast.

Nothing here imports sygno_fast, and each function imports only what it needs, so that a script
timed in a new process pays for nothing else.
"""
