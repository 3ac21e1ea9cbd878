"""The failures that a reviewer is told about."""


class CiteSieveError(Exception):
    """An action could not be done. Nothing changed, and the message says why in plain words."""


class Displaced(CiteSieveError):
    """The project file was moved, replaced or deleted while it was open."""


class Cancelled(CiteSieveError):
    """The reviewer stopped a long action."""
