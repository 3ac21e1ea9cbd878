"""The version that reports and saved files cite."""

from importlib.metadata import version

VERSION = version("citesieve")
