"""Files to articles and back."""

import os

# With lxml, where that happens to be installed, openpyxl raises no OSError on a full disk.
os.environ.setdefault("OPENPYXL_LXML", "False")
