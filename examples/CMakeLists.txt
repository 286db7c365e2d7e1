# Each example uses the public API alone.
