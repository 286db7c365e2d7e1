"""The parts of bench/qap.py."""
