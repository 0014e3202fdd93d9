"""The package's metadata takes it from here, since a checkout runs without being installed."""

VERSION = "0.3.0"
