"""Run the command line as ``python -m cmplot``."""

from cmplot.cli import main

if __name__ == "__main__":
    main(prog_name="cmplot")
