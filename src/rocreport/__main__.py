"""The `rocreport` program, and `python -m rocreport`."""

from rocreport._process import interruptible


def main() -> None:
    """Import the command line and run it. The import is long enough to meet a Ctrl-C."""
    with interruptible():
        from rocreport import cli

        cli.main()


if __name__ == "__main__":
    main()
