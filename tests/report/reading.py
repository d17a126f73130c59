def said(report):
    """A report's text on one line, so that a phrase can be found wherever it was wrapped."""
    return " ".join(repr(report).split())
