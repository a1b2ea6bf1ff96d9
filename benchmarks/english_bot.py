"""The real bot, as if it had no translations."""

import sys

from kaijudex import catalogues

if __name__ == "__main__":
    catalogues.FOLDER /= "none"
    from kaijudex.cli import main

    sys.argv[1:] = ["run"]
    main()
