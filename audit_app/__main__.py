"""`fairhearing [PROJECT]` opens the window. Anything else is a command."""

import atexit
import gc
import sys
from pathlib import Path


def main() -> None:
    arguments = sys.argv[1:]
    # Decided here, so that the window starts without the command line's libraries.
    if not arguments or (len(arguments) == 1 and _is_project(arguments[0])):
        from audit_app.gui.application import run

        sys.exit(run(Path(arguments[0]) if arguments else None))
    # Searching the libraries for garbage, as they load and at exit, took a quarter of a short command's time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    from audit_app.cli.application import run as run_command

    run_command()


def _is_project(argument: str) -> bool:
    return not argument.startswith("-") and (bool(Path(argument).suffix) or Path(argument).is_file())


if __name__ == "__main__":
    main()
