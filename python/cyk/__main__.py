"""The `cyk` command."""

import os
import sys

from cyk import _core


def main() -> int:
    return _core.main([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
