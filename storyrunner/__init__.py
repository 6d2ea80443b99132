"""Play, prove, weigh and draw choose-your-own-adventure stories."""

__version__ = "1.0.0"
