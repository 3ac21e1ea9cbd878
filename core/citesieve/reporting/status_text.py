"""Where an article stands, in words."""

from citesieve.state.outcomes import Status

STATUS_WORDS = {
    Status.UNSCREENED: "Unscreened",
    Status.INCLUDED: "Included",
    Status.MAYBE: "Maybe",
    Status.EXCLUDED: "Excluded",
    Status.AUTOMATED: "Excluded by automation",
    Status.UNFINISHED: "Needs a second screener",
    Status.CONFLICT: "Conflict",
}
WHICH_COUNTS = (
    "Which decision counts: the consensus, or else the verdict that the screeners agree on. "
    "A conflict counts for nothing until it is settled. Where two must screen, an article "
    "screened once is unfinished: it can train a filter, but is exported without a decision."
)
