"""The `textem` command."""

import signal
import sys

from . import _textem


def main() -> int:
    """Runs the command line. Ctrl-C ends the process at once, as it does the native command."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _textem.run(["textem", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
