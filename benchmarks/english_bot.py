"""The real bot, as if it had no translations."""

import sys

from kaijudex import language

if __name__ == "__main__":
    language.FOLDER /= "none"
    from kaijudex.cli import main

    sys.argv[1:] = ["run"]
    main()
